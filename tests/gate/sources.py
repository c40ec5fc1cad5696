"""Small programs in languages other than Python."""

_BODIES = {
    "tax": "{0}net * 21 / 100",
    "shipping": "495 + {0}net / 50",
    "bonus": "({0}net - 300) * ({0}net % 7)",
    "total": "{0}net + tax({0}net) + shipping({0}net)",
}


def _program(path, function, head="", tail="", sigil=""):
    functions = (function.replace("NAME", name).replace("BODY", body.format(sigil)) for name, body in _BODIES.items())
    return {path: head + "\n\n".join(functions) + "\n" + tail}


_RETURNS = " {\n    return BODY;\n}"

SOURCES = {
    "javascript": _program("cart.js", "export function NAME(net)" + _RETURNS),
    "typescript": _program("cart.ts", "export const NAME = (net: number): number =>" + _RETURNS + ";"),
    "tsx": _program("cart.tsx", "function NAME(net: number) {\n    return <b>{BODY}</b>;\n}"),
    "go": _program("cart.go", "func NAME(net int) int {\n    return BODY\n}", "package cart\n\n"),
    "rust": _program("cart.rs", "pub fn NAME(net: i64) -> i64 {\n    BODY\n}"),
    "java": _program("Cart.java", "static int NAME(int net)" + _RETURNS, "class Cart {\n\n", "\n}\n"),
    "c": _program("cart.c", "int NAME(int net)" + _RETURNS, "#include <stdio.h>\n\n"),
    "cpp": _program("cart.cpp", "auto NAME(int net) -> int" + _RETURNS, "namespace cart {\n\n", "\n}\n"),
    "csharp": _program("Cart.cs", "public int NAME(int net)" + _RETURNS, "class Cart\n{\n\n", "\n}\n"),
    "ruby": _program("cart.rb", "def NAME(net)\n    BODY\nend"),
    "php": _program("cart.php", "function NAME($net)" + _RETURNS, "<?php\n\n", sigil="$"),
    "kotlin": _program("Cart.kt", "fun NAME(net: Int): Int {\n    return BODY\n}"),
    "swift": _program("Cart.swift", "func NAME(_ net: Int) -> Int {\n    return BODY\n}"),
    "shell": {
        "cart.sh": "tax() {\n    echo $(($1 * 21 / 100))\n}\n\nshipping() {\n    echo $((495 + $1 / 50))\n}\n\n"
        'bonus() {\n    grep -c "$1" vouchers\n}\n\ntotal() {\n    tax "$1"\n    shipping "$1"\n}\n'
    },
}

GO = {
    "blob.go": """\
package blob

import (
\t"os"
)

const limit = 4096

func Read(path string) ([]byte, error) {
\tdata, err := os.ReadFile(path)
\tif err != nil {
\t\treturn nil, err
\t}
\treturn data[:limit], nil
}

func Size(data []byte) int {
\treturn len(data) + 16
}
"""
}

GO_TEST = {
    "blob_test.go": """\
package blob

import "testing"

func TestLarge(t *testing.T) {
\tif Size(make([]byte, 1000)) < 16 {
\t\tt.Fatal("too small")
\t}
}

func TestEmpty(t *testing.T) {
\tif Size(nil) != 16 {
\t\tt.Fatal("no header")
\t}
}
"""
}

TIDES = {
    "tides.js": """\
const FOOT = 0.3048;

export function fetchTides(port) {
  return fetch(`/tides/${port}`).then((reply) => reply.json());
}

export function inFeet(metres) {
  return (metres / FOOT).toFixed(2) + ' ft';
}

export function highest(tides) {
  return Math.max(...tides);
}
"""
}

SPEC = {
    "tides.test.js": """\
import { highest, inFeet } from './tides';

describe('tides', () => {
  it('rounds feet', () => {
    expect(inFeet(1)).toBe('3.3 ft');
  });

  it('finds the highest', () => {
    expect(highest([1, 4, 2])).toBe(4);
  });
});
"""
}

STYLES = {
    "site.css": """\
.banner {
  background: #0a7d55;
  padding: 2rem;
}

a:hover {
  color: #0a7d55;
}

.footer {
  font-size: 14px;
  text-align: center;
}
"""
}

SCHEMA = {
    "schema.sql": """\
CREATE TABLE members (
  id integer PRIMARY KEY,
  name varchar(80) NOT NULL,
  joined date
);
CREATE TABLE loans (member integer REFERENCES members, due date NOT NULL);
CREATE INDEX loans_due ON loans (due);
"""
}

CLOUD = {
    "main.tf": """\
resource "aws_s3_bucket" "archive" {
  bucket = "tide-archive"
}

resource "aws_db_instance" "readings" {
  engine                  = "postgres"
  backup_retention_period = 35
}
"""
}

MAKE = {"Makefile": "build:\n\tpython -m build\n\nclean:\n\trm -rf dist\n\ntest:\n\tpytest -q\n"}

HTML = {
    "index.html": """\
<!doctype html>
<body>
<h1>Saltness ferry</h1>
<img src="quay.jpg">
<p>Tickets are sold on board, for cash or card.</p>
<p>Dogs travel free when kept on a lead.</p>
<p>The last boat leaves the island at 17:45.</p>
</body>
"""
}
