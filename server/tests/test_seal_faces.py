"""`rushmore seal-faces`, on CSV files as people save them."""

import struct
import unicodedata
from itertools import product
from pathlib import Path

import pytest
from server_support import DEVICE_SECRET

from rushmore import api
from rushmore.faces import people
from rushmore.faces.table import MAX_PEOPLE

PLAIN = "id,name,detail\n17,Zoë Lefèvre,Gate 12\n42,Søren,\n"
LABELS = {"17": ["Zoë Lefèvre", "Gate 12"], "42": ["Søren", ""]}


def seal(rushmore, content: str | bytes, *options) -> dict[str, list[str]]:
    """What the secure world would read. Also checks that every line has one width."""
    Path("people.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    rushmore("seal-faces", "people.csv", "-o", "people.rsm", *options)
    data = api.open_sealed("people.rsm", DEVICE_SECRET, rushmore.deployment).plain()
    rows = [
        [field.rstrip(b"\0").decode() for field in row]
        for row in struct.iter_unpack("64s96s96s", data[256:])
        if row[0][0]
    ]
    assert {len(line) for _, *lines in rows for line in lines} == {data[6]}
    return {id_: [line.strip() for line in lines] for id_, *lines in rows}


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").rstrip(),
        PLAIN.replace(",", "\t"),
        '"id";"name";"detail"\n"17" ; "Zoë Lefèvre" ;"Gate 12"\n"42";"Søren";""',
        "sep=;\r\n" + PLAIN.replace(",", ";"),
        unicodedata.normalize("NFD", PLAIN),
        "Passengers,,\n,,\n" + PLAIN + ",,\n\n",
        '\ufeff"Name", ID ,Detail,\n"Zoë\u00a0 Lefèvre ",017,"Gate\n12",\nSøren,42.0\n',
        PLAIN + "42,Søren,\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(rushmore, content):
    assert seal(rushmore, content) == LABELS
    assert len(rushmore.said.splitlines()) == 1


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding_is_refused_until_it_is_named(rushmore, encoding, line):
    Path("people.csv").write_bytes(PLAIN.encode(encoding))
    said = rushmore.refuses("seal-faces", "people.csv", "-o", "out.rsm")
    assert f"line {line} is not UTF-8 text" in said and "--encoding" in said
    assert seal(rushmore, PLAIN.encode(encoding), "--encoding", encoding) == LABELS


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_stray_quote_in_any_cell_is_refused_with_its_line(rushmore, separator, ending):
    """Whether the file ends inside it, or another stray one or an inch mark closes it."""
    table = [["id", "name", "detail", "age"], *([f"{n}", f"P{n}", "Crew", "30"] for n in range(3))]
    for row, column, closer in product(range(4), range(4), ["{}", '"{}', '{}"']):
        cells = [list(each) for each in table]
        cells[row][column] = '"' + cells[row][column]
        if row < 3:
            cells[row + 1][column] = closer.format(cells[row + 1][column])
        Path("people.csv").write_bytes(ending.join(map(separator.join, cells)).encode())
        with pytest.raises(api.RushmoreError, match=f"^line {row + 1} opens a quote"):
            people.read(Path("people.csv"), people.Columns(), "UTF-8", [])


def test_sound_quotes_are_read(rushmore):
    content = (
        'id;name;address\n1;"King,";"1 High St;\nSoho"\n2;"Al ""Bo"" Cy";\n3;Di 5\'2";\n4;"E; F"\n'
    )
    names = [name for name, _ in seal(rushmore, content).values()]
    assert names == ["King,", 'Al "Bo" Cy', "Di 5'2\"", "E; F"]


def test_other_columns_are_named_or_left_out(rushmore):
    content = "Badge no.,Full name,Passport,Age\nab-1,Al,X1,30\n"
    options = ("--id", "badge no", "--name", "full_name", "--detail", "passport")
    assert seal(rushmore, content, *options) == {"ab-1": ["Al", "X1"]}
    assert "left out 'Age'" in rushmore.said


def test_a_letter_that_the_font_lacks_gets_its_nearest_and_a_warning(rushmore):
    names = ["Nguyễn Þór", "Ștefan O\u2019Neil", "Ωμέγα Жуков", "\uff2eong"]
    labels = seal(rushmore, "id,name\n" + "".join(f"{n},{x}\n" for n, x in enumerate(names)))
    assert [name for name, _ in labels.values()] == [*names[:3], "Nong"]
    assert "line 5: the panel's font shows '\uff2eong' as 'Nong'" in rushmore.said


def test_the_sealed_file_shows_no_name_and_only_a_rough_count(rushmore):
    sizes = []
    for count in (1, 255, 256, 511, MAX_PEOPLE):
        rows = "".join(f"{n},Person {n}\n" for n in range(count))
        assert len(seal(rushmore, "id,name\n" + rows)) == count
        sizes.append(Path("people.rsm").stat().st_size)
        assert b"Person" not in Path("people.rsm").read_bytes()
    assert sizes[0] == sizes[1] < sizes[2] == sizes[3] < sizes[4]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", [], "no header with the columns 'id' and 'name'"),
        ("id,name\n", [], "has 0 people"),
        ("PK\3\4", [], "is a workbook"),
        ("id,name,name\n1,a,b\n", [], "2 columns called 'name'"),
        (PLAIN, ["--detail", "age"], "0 columns called 'age'"),
        (PLAIN + "017,Another,\n", [], "line 4: the id 17 already has another label"),
        (PLAIN + ",Nobody\n", [], "line 4 has no id"),
        (PLAIN + "5\n", [], "line 4 has no name"),
        (PLAIN + "5,King, Ada,Crew\n", [], "line 4 has more cells"),
        (PLAIN + "1.23457E+15,Ada\n", [], "line 4: a spreadsheet has rounded"),
        (PLAIN + "5,李娜\n", [], "line 4: the panel's font has no '李'"),
        (PLAIN + "5,A\0da\n", [], "line 4 is not UTF-8 text"),
        (PLAIN + '5,"Ada\n6,Bo\n7,Cy\n', [], "line 4 opens a quote and does not close it"),
        (PLAIN + '5,"Ada\n6,Bo"\n', [], "line 4 opens a quote that takes in the next line"),
        pytest.param(PLAIN + '5,"A\n' + "6,Bo\n" * 40_000, [], "line 4 opens", id="long quote"),
        pytest.param(PLAIN + "5," + "a" * 200_000, [], "line 4 has a cell", id="long cell"),
        (PLAIN + f"5,{'a' * 49}\n", [], "has 49 characters and a label 48"),
        (PLAIN + f"5,{'a' * 17}\n", ["--width", 16], "has 17 characters and a label 16"),
        (PLAIN + f"{'i' * 64},Ada\n", [], "at most 63 bytes"),
        (PLAIN, ["--width", 49], "--width is 16 to 48"),
        (PLAIN, ["--encoding", "ascii"], "line 2 is not ascii"),
        (PLAIN, ["--encoding", "klingon"], "is not an encoding"),
        pytest.param("id,name\n" + "1,a\n" * (MAX_PEOPLE + 1), [], "1 to 16,383", id="too many"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(rushmore, content, options, cause):
    Path("people.csv").write_text(content)
    assert cause in rushmore.refuses("seal-faces", "people.csv", "-o", "out.rsm", *options)
