import unicodedata

import openpyxl
import pytest

from espnet_shadower.data import table
from espnet_shadower.data.errors import InputError

EXPECTED = [("a b.wav", 'Well, he said "no".', "1"), ("健.wav", "Two words", "2")]
CLEAN = 'audio,script,id\na b.wav,"Well, he said ""no"".",1\n健.wav,Two words,2\n'


def read(path, text=None):
    if text is not None:
        path.write_bytes(text.encode())
    rows = table.read_table(path, ("audio", "script"), ("id",))
    return [(row["audio"], row["script"], row["id"]) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        'audio;script;id\na b.wav;"Well, he said ""no"".";1\n健.wav;Two words;2',
        'audio\tscript\tid\na b.wav\tWell, he said "no".\t1\n健.wav\tTwo words\t2\n',
        CLEAN.replace("audio,script,id", "\u3000Audio , SCRIPT,Id\u00a0").replace(
            "Two w", "\u00a0Two\u3000w"
        ),
        "Class 2B; spring, week 1\n\n" + CLEAN.replace("\n健", "\n,,\n\n健") + ",,\n",
        CLEAN.replace("Two words", '"Two\nwords"'),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    assert read(tmp_path / "t.csv", text) == EXPECTED


def test_a_workbook_with_a_title_and_another_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["notes"])
    sheet = book.create_sheet()
    for row in [
        ["Class 2B"],
        [],
        ["Audio", "Script", "ID"],
        *([a, s, int(i)] for a, s, i in EXPECTED),
    ]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read(tmp_path / "t.xlsx") == EXPECTED


@pytest.mark.parametrize(
    "text, cause",
    [
        ("audio,text\na,b\n", "no column named script; found audio, text"),
        ("audio,script\na,Well, no\n", "row 2: more cells than the header"),
        ('audio,script\na,"open\nb,c\n', "row 2: a quoted cell is not closed"),
        ("audio,script,Script\na,b,c\n", "two columns are named script"),
        ("audio,script\n,\n", "no row below the header"),
        ("", "no column named audio, script"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "t.csv", text)


def test_another_encoding_a_damaged_workbook_and_too_many_rows(tmp_path):
    for name, cause in ("t.csv", "save it as UTF-8"), ("t.xlsx", "not an xlsx workbook"):
        (tmp_path / name).write_bytes(CLEAN.encode("shift_jis"))
        with pytest.raises(InputError, match=cause):
            read(tmp_path / name)
    with pytest.raises(InputError, match="limit of 100000 rows"):
        read(tmp_path / "t.csv", "audio,script\n" + "a,b\n" * 100_100)


def test_paths_from_windows_and_macos(tmp_path):
    stored = tmp_path / "My Class" / unicodedata.normalize("NFD", "がく  せい.wav")
    stored.parent.mkdir()
    stored.touch()
    (tmp_path / "t.csv").write_text("audio\nMy Class\\がく  せい.wav\n")
    assert table.read_table(tmp_path / "t.csv", ["audio"], [])[0].path("audio") == stored
