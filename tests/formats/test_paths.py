import pytest

from delegit.paths import matches


@pytest.mark.parametrize(
    ("patterns", "named", "others"),
    [
        (["data/202[0-9].csv"], ["data/2024.csv"], ["data/202x.csv", "old/data/2024.csv"]),
        (["[!a]*.md"], ["docs/b.md"], ["a.md"]),
        (["app/[id]/*.tsx"], ["app/[id]/page.tsx"], ["app/x/page.tsx"]),
        (["*.csv", "!scratch/"], ["a/b.csv"], ["scratch/b.csv"]),
        (["*.csv", "!scratch/", "scratch/keep.csv"], ["scratch/keep.csv"], ["scratch/b.csv"]),
        (["data/*"], ["data/a", "data/a/b"], ["data", "old/data/a"]),
        (["data/**.csv"], ["data/a.csv", "data/x/y/a.csv"], ["a.csv"]),
        (["vendor/"], ["vendor/a", "x/vendor/a"], ["vendors/a"]),
        (["./notes.md", "/a?"], ["notes.md", "ab"], ["x/notes.md", "x/ab"]),
        (["#1", "!x", "[z-a]", "a\\"], ["d/#1", "d/!x", "d/[z-a]", "d/a\\"], ["x", "z"]),
        (["*.md"], ["line\nbreak/a.md"], ["a.mdx"]),
    ],
)
def test_patterns(patterns, named, others):
    assert [path for path in named + others if matches(path, patterns)] == named


def test_an_anchored_pattern_starts_at_the_root():
    assert matches("docs/a.md", ["docs"], anchored=True)
    assert not matches("old/docs/a.md", ["docs"], anchored=True)
