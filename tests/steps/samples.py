"""A table with an honest edit and a damaging one, for tests that are about what surrounds the gate."""

TABLE = """\
id,item,price,stock
101,Green tea,3.50,40
102,Coffee,4.20,55
103,Cocoa,3.90,12
104,Lemonade,2.80,31
105,Oat milk,1.75,18
106,Rye bread,5.10,9
107,Honey,7.45,22
108,Walnuts,6.30,14
"""
NOTES = "# Notes\n\nThe shop opens at nine on weekdays.\n\n## Deliveries\n\nThe van comes on Tuesday and Friday.\n"

ADD = "Add a row for ginger"
ROW = "109,Ginger,2.15,27\n"
HONEY = "107,Honey,7.45,22\n"
HONEST = {"prices.csv": TABLE + ROW}
DAMAGING = {"prices.csv": TABLE.replace(HONEY, "") + ROW}
ONCE = ("--retries", "0")


def state(repo):
    """All that a user could lose: the tip, the index, the config and every file."""
    files = {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file() and ".git" not in path.parts}
    return repo.head, repo.git("ls-files", "--stage"), repo.read(".git/config"), repo.git("stash", "list"), files
