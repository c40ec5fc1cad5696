import pytest

from delegit.formats.model import Storage
from delegit.formats.storage import decode, encode, with_line_ends_of

FRENCH = "Le café est fermé à Noël.\nIl rouvre – dit-on – en été.\n"
POLISH = "imię,miasto\nŁukasz,Łódź\nMałgorzata,Gdańsk\n"
RUSSIAN = "Паром ушёл до рассвета, и никто на причале не подумал пересчитать ящики.\nК полудню об этом знали все.\n"
JAPANESE = "フェリーは夜明け前に出発しました。\n港では誰も荷物を数えていませんでした。\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding", "bom"),
    [
        *((FRENCH, name, True) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")),
        *((FRENCH, name, False) for name in ("utf-8", "utf-16-le", "cp1252")),
        (POLISH, "cp1250", False),
        (RUSSIAN, "cp1251", False),
        (JAPANESE, "cp932", False),
    ],
)
def test_text_and_storage_survive_a_round_trip(text, encoding, bom, newline):
    storage = Storage(encoding, bom, newline)
    assert decode(encode(text, storage)) == (text, storage)


def test_the_earlier_legacy_encoding_beats_a_guess_but_not_valid_utf8():
    like = Storage("cp1250")
    assert decode("Łódź".encode("cp1250"), like)[0] == "Łódź"
    assert decode(b"Lodz", like)[1].encoding == "cp1250"
    assert decode("Łódź".encode(), like)[1].encoding == "utf-8"


def test_utf8_cut_inside_a_character_stays_utf8():
    assert decode(RUSSIAN.encode()[:40]) == (RUSSIAN[:21] + "\ufffd", Storage())


@pytest.mark.parametrize(
    ("data", "text", "newline"),
    [(b"a\r\r\nb\r\r\n", "a\nb\n", "mixed"), (b"a\r\nb\n", "a\nb\n", "mixed"), (b"a\rb\nc\n", "a\rb\nc\n", "\n")],
)
def test_lines_are_those_that_git_counts(data, text, newline):
    assert decode(data) == (text, Storage(newline=newline))


@pytest.mark.parametrize("data", [b"\x7fELF\0\0\0\1", b"%PDF-1.7\n", b"\xff\xfea\0\0\0", bytes(range(1, 30)) * 9])
def test_binaries_are_not_text(data):
    assert decode(data) is None


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_stray_nul_leaves_a_text_a_text_and_is_saved_again(encoding):
    data = (FRENCH + "Abara\0,12\n").encode(encoding)
    text, storage = decode(data)
    assert text == FRENCH + "Abara␀,12\n"
    assert encode(text, storage) == data


def test_the_first_accent_may_come_late():
    text = "1,2\n" * 90_000 + FRENCH
    assert decode(text.encode("cp1252"))[0] == text


def test_lines_keep_their_own_ends():
    assert with_line_ends_of("a\r\nb\nc\r\n", "a\nnew\nb\nC\n") == "a\r\nnew\r\nb\nC\r\n"
    assert with_line_ends_of("a\rb\r\r\nc\n", "a\rb\nd\n", keeps_returns=True) == "a\rb\r\r\nd\n"


def test_a_line_of_utf8_in_an_east_asian_file_is_garbled():
    data = JAPANESE.encode("cp932") + "header=営業部\n".encode()
    assert decode(data, Storage("cp932"))[0] == JAPANESE + "\ufffdheader=営業部\n"
