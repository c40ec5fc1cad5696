#!/bin/sh
# Has one release of delegit store all that it can, and copies that to a folder for test_first_release.py.
# Usage: write.sh FOLDER_OF_THAT_DELEGIT OUTPUT. The two paths of this run become @BIN@ and @REPO@; all else is as written.
set -eu
bin=$1 out=$2 top=$(mktemp -d)
export PATH="$bin:$PATH" HOME="$top" GIT_CONFIG_NOSYSTEM=1
git config --global user.name Test
git config --global user.email test@example.invalid
git init -q -b main "$top/shop"
cd "$top/shop"

cat >prices.csv <<END
id,item,price,stock
101,Green tea,3.50,40
102,Coffee,4.20,55
103,Cocoa,3.90,12
104,Lemonade,2.80,31
105,Oat milk,1.75,18
106,Rye bread,5.10,9
107,Honey,7.45,22
108,Walnuts,6.30,14
END
git add -A
git commit -qm Start

delegit run "Add a row for ginger" prices.csv --exec "echo 109,Ginger,2.15,27 >>prices.csv; sed -i /Honey/d prices.csv"
delegit run "Sort the rows by id" --allow "lost:prices.csv#row Cocoa" --exec "sed -i /Cocoa/d prices.csv"
delegit run "Sort the rows by id" --retries 0 --exec "sed -i /Lemonade/d prices.csv" || delegit accept
delegit run "Add notes.txt" --exec "echo Open at nine. >notes.txt"
delegit undo
delegit run "Rename prices.csv to goods.csv" --inverse "Rename goods.csv to prices.csv" \
    --exec "if [ -e prices.csv ]; then mv prices.csv goods.csv; else mv goods.csv prices.csv; fi"
sed -i /Walnuts/d goods.csv
git commit -qam "Sort the rows by id"
delegit restore HEAD
delegit gc

cat >"$top/plan.toml" <<END
retries = 0
[[step]]
instruction = "Add hours.txt"
[[step]]
instruction = "Add a row for mint"
paths = ["goods.csv"]
END
delegit run --plan "$top/plan.toml" --exec 'if [ ! -e hours.txt ]; then echo 9 to 5 >hours.txt;
else echo 110,Mint,1.95,16 >>goods.csv; [ -n "${CAREFUL-}" ] || sed -i /Coffee/d goods.csv; fi' || true

printf '#!/bin/sh\nexit 0\n' >.git/hooks/commit-msg
chmod +x .git/hooks/commit-msg
mkdir .claude
echo '{"model": "opus"}' >.claude/settings.json
delegit hook install --no-ff main --pre-push
delegit hook install --agent claude

mkdir -p "$out"
git fast-export --all >"$out/history.txt"
find .git/config .git/delegit .git/hooks* .claude -type f ! -name '*.sample' ! -name lock | sort | python3 -c '
import json, os, sys
files = {
    name: {"text": open(name).read().replace(sys.argv[1], "@BIN@").replace(os.getcwd(), "@REPO@"), "executable": os.access(name, os.X_OK)}
    for name in sys.stdin.read().split()
}
print(json.dumps(files, indent=1))' "$bin" >"$out/files.json"
rm -rf "$top"
