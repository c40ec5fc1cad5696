"""One small table, an honest edit of it and a damaging one."""

ROWS = [f"{100 + n},Title number {n},Author {chr(65 + n)},{12 + n}.50\n" for n in range(20)]
BOOKS = "id,title,author,price\n" + "".join(ROWS)
NOTES = "# Notes\n\nThe shop opens at 9.\n"

ASKED = "Add Middlemarch to the list"
HONEST = BOOKS + "120,Middlemarch,George Eliot,9.99\n"
DAMAGED = HONEST.replace(ROWS[7], "")
LOST = "107"


def branch(repo, books, name="feature", message=ASKED):
    """Commit a version of the table on a new branch, and go back."""
    repo.git("switch", "-qc", name)
    commit = repo.commit(message, {"books.csv": books})
    repo.git("switch", "-q", "-")
    return commit


def diverge(repo):
    return repo.commit("Add the closing time", {"notes.md": NOTES + "\nIt closes at 17.\n"})


def offered(text, label):
    """The command that a refusal offers after a label."""
    return next(line.split(":", 1)[1].strip() for line in text.splitlines() if f"{label}:" in line)
