"""Time and peak memory of reading 50 MB files, each in a process of its own: python benchmarks/reader_limits.py"""

import resource
import subprocess
import sys
import time

from delegit.formats.registry import read

SIZE = 50_000_000
SENTENCE = "The ferry left before dawn, and nobody on the quay counted crate {n}."
FILES = {  # head, the piece that repeats, tail
    "wide-rows.csv": ("id,note,price\n", f'{{n}},"{SENTENCE}",2.50\n', ""),
    "short-rows.csv": ("id,price\n", "{n},2.50\n", ""),
    "one-line.json": ("[", '{{"id":{n},"price":2.5}},', "0]"),
    "records.jsonl": ("", f'{{{{"id": {{n}}, "note": "{SENTENCE * 2}"}}}}\n', ""),
    "points.xml": ("<a>\n", '<point id="{n}" lat="46.434981" lon="13.748273" ele="1614.678"/>\n', "</a>"),
    "paragraphs.md": ("", f"{SENTENCE}\n{SENTENCE}\n{SENTENCE}\n\n", ""),
    "books.ledger": (
        "",
        f"2024/06/06 Shop  ; {SENTENCE}\n    Expenses:Food:Groceries  $25.00\n    Assets:Bank:Current\n",
        "",
    ),
    "keys.yaml": ("", f"key{{n}}: {SENTENCE}\n", ""),
    "brackets.json": ("", "[" * 100, ""),
}


def measure(name):
    head, piece, tail = FILES[name]
    count = SIZE // len(piece.format(n=999_999))
    data = bytearray(head.encode())
    for n in range(100_000, 100_000 + count):
        data += piece.format(n=n).encode()
    data = bytes(data + tail.encode())
    started = time.process_time()
    doc = read(name, data)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    units = sum(1 for _ in doc.root.walk())
    print(f"{name:16} {seconds:5.1f} s {peak:5.0f} MB {units:10,} units  {doc.fallback or ''}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(sys.argv[1])
    else:
        for name in FILES:
            subprocess.run([sys.executable, __file__, name], check=True)
