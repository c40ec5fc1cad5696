"""Each format's sample is recognised, and cut into the units that a person would point at."""

import pytest

from delegit.formats import tokens
from delegit.formats.catalog import formats
from delegit.formats.model import Role
from delegit.formats.registry import read
from tests.formats.fuzzing import SAMPLES, check_document

# The groups and records of each sample in document order, as "kind" or "kind=name".
EXPECTED = {
    "abc": "tune=Up and Down|directive|line|lyrics|line",
    "adif": "contact=N0CALL 20240601|contact=X1TEST 20240602",
    "bibtex": "entry=moon2020|entry=salt1999",
    "cif": "block=halite|loop=_atom_site_label|row|row",
    "conllu": "sentence=s1|sentence=s2",
    "csv": "table|row|row|row",
    "dockerfile": "stage=build|instruction=RUN|stage=python|instruction=ENV PORT",
    "dot": "node=low|edge=low -> high|edge=high -> low",
    "edifact": "line item=1|line item=2",
    "fountain": "scene=EXT. QUAY - DAWN|paragraph|paragraph|scene=INT. OFFICE - DAY|paragraph",
    "gedcom": "record=I1 Elder Example|record=F1",
    "generic": "record|record|record",
    "gettext": "message=Boil|message=%d cup",
    "icalendar": "event=Regatta|event=Prize giving",
    "ini": "section=build|section=paths",
    "json": "key=shops|record=Kettle|record=Crumb",
    "jsonc": "",
    "jsonl": "record=a1|record=b2",
    "latex": "section=Boiling|paragraph|environment=itemize|item|item|section=Code|code block",
    "ledger": "transaction=2024/06/06 Garage|transaction=2024-06-07 Bakery|price=2024/06/08 EUR",
    "lilypond": "block=melody|line|line|block=score",
    "m3u": "track=Low Tide|track",
    "markdown": "section=Install|paragraph|list|item|item|list|item|code block"
    "|section=Sizes|paragraph|table|row|row|link=manual|link=shop",
    "mbox": "message=Moorings|paragraph|paragraph|message=Re: Moorings|paragraph",
    "metar": "report=EKCH 011150Z|report=ENBR 011150Z",
    "notebook": "key=cells|cell|cell|key=outputs|record",
    "obj": "object=sail|vertex|vertex|vertex|face",
    "pdb": "atom=N GLY A 1|atom=CA GLY A 1",
    "pgn": "game=North South|game=South North",
    "qasm": "gate=bell|statement|statement|statement|statement",
    "rst": "section=Kettle|section=Install|paragraph|code block|list|item|item"
    "|directive=note Hot.|paragraph|grid|line|line|link=manual",
    "sdf": "molecule=carbon monoxide|line|line|atom|atom|bond|line",
    "spice": "subcircuit=lowpass|element=R1|element=C1|element=V1|directive=.tran",
    "srt": "subtitle=00:00:01|subtitle=00:01:04",
    "text": "section=CHAPTER I|paragraph|paragraph",
    "tle": "satellite=TESTSAT A|satellite=99002",
    "toml": "section=owner|record=Kettle|section=shop.address|record=shop",
    "vcard": "contact=Harbour Office|contact=Boat Yard",
    "webvtt": "subtitle=00:01|subtitle=00:01:04",
    "x12": "line item=1|line item=2",
    "xml": "element=gpx|element=wpt Hut & spring|element=wpt",
    "yaml": "key=shops|record=Kettle|record=Crumb",
    "zone": "record=www A|record=@ TXT",
}


def outline(doc):
    units = [unit for unit in doc.root.walk() if unit.role in (Role.GROUP, Role.RECORD)][1:]
    return "|".join(f"{unit.kind}={unit.name}" if unit.name else unit.kind for unit in units)


def test_every_text_format_has_a_sample():
    text_formats = {name for name, entry in formats().items() if not entry.reader.startswith(("code", "office"))}
    assert set(SAMPLES) == text_formats


@pytest.mark.parametrize("name", SAMPLES)
def test_sample_is_cut_into_its_records(name):
    doc = read(SAMPLES[name].name, SAMPLES[name].read_bytes())
    check_document(doc)
    assert (doc.format, doc.fallback, list(doc.errors)) == (name, None, [])
    assert outline(doc) == EXPECTED[name]
    assert not [token for token in tokens.tokens(doc, doc.root.own_spans()) if tokens.is_word(token.value)]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_how_a_sample_is_saved_does_not_change_its_reading(name, encoding):
    path = SAMPLES[name]
    plain = read(path.name, path.read_bytes())
    saved = read(path.name.upper(), plain.text.replace("\n", "\r\n").encode(encoding))
    assert (saved.format, saved.content, outline(saved)) == (plain.format, plain.content, outline(plain))
