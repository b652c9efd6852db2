"""Class lists, as spreadsheets and schools' systems write them."""

import io

import openpyxl
import pytest
from leagues import zipped
from stores import write_league

from arena.core.errors import InputError
from arena.league.contest.class_lists import Layout, read_class_list
from arena.league.contest.invitations import invite
from arena.league.registry import Registry

CLASS = ["Ana Kovač", "Ivo Šimić"]
GRADEBOOK = """Student,ID,SIS User ID,Section,Bot (77)
,,,,Manual Posting
    Points Possible,,,,10
"Kovač, Ana",501,s1,3a,
"Šimić, Ivo",502,s2,3a,
"Student, Test",599,,3a,
"""


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def names_in(tmp_path, content, **layout):
    (path := tmp_path / "class.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_class_list(path, Layout(**layout)).names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize(
    "text",
    [
        "Ana Kovač\nIvo Šimić",
        "\r\n  Ana  Kovač \r\n\r\nIvo\xa0Šimić\r\n",
        'Email,Name\na@x.example,"Ana Kovač"\ni@x.example,Ivo Šimić\n,\n',
        "sep=;\nPrezime;Ime;Razred\nKovač;Ana;3a\nŠimić;Ivo;3b\n",
        "First name\tSurname\rAna\tKovač\rIvo\tŠimić\r",
        "Student Name\nAna, Kovač\nIvo Šimić\n",
        "Class 3a;;\n\nNo.;Učenik;Razred\n1;Ana Kovač;3a\n2;Ivo Šimić;3a\n",
        "Students\nAna Kovač\nIvo Šimić\n",
        "Class 3a\nName\nAna Kovač\nIvo Šimić\n",
        "Students\nName;Grades\nAna Kovač;4,5, 3,5\nName;Grades\nIvo Šimić;2,5, 5,0\n;3,9\n",
        '"First name","Last name","ID number","Email address"\nAna,Kovač,,a@x.example\nIvo,Šimić,,i@x.example\n',
    ],
)
def test_a_class_list_is_read_however_it_was_saved(tmp_path, text, encoding):
    assert list(names_in(tmp_path, text.encode(encoding), encoding="cp1250").values()) == CLASS


@pytest.mark.parametrize(
    "content, layout, names",
    [
        (GRADEBOOK, {}, ["Kovač, Ana", "Šimić, Ivo"]),
        (GRADEBOOK, {"columns": ["student", "2"]}, ["Kovač, Ana 501", "Šimić, Ivo 502"]),
        ("Списак\nИме;Презиме\nАна;Јовић\n", {}, ["Ана Јовић"]),
        ("Klasse 3a\nNachname;Vorname\nKovač;Ana\nŠimić;Ivo", {"columns": ["Vorname", "Nachname"]}, CLASS),
        ("Ana,Kovač\nIvo,Šimić\n", {"columns": ["1", "2"], "first_row": 1}, CLASS),
        ("Class 3a\nAna Kovač\nIvo Šimić\nTotal: 2", {"first_row": 2, "last_row": 3}, CLASS),
        ("ana\nTeam\nivo", {"first_row": 1}, ["ana", "Team", "ivo"]),
        ("Team 1\nTeam 2\nr2d2\n007", {}, ["Team 1", "Team 2", "r2d2", "007"]),
        (workbook(A=[["Class 3a"], [], [None, "Name"], [None, "Ana Kovač", "ill"], [None, "Ivo Šimić"]]), {}, CLASS),
        (workbook(A=[[1001], [1002.0], ["007"]]), {}, ["1001", "1002", "007"]),
        (workbook(A=[["ana"]], B=[["ivo"]]), {"sheet": "b"}, ["ivo"]),
    ],
    ids=range(11),
)
def test_the_names_are_found_or_pointed_out(tmp_path, content, layout, names):
    assert list(names_in(tmp_path, content, **layout).values()) == names


@pytest.mark.parametrize(
    "content, layout, problem",
    [
        ("ana\nivo\nANA\n", {}, r"class.csv:3: 'ANA' is also at .*class.csv:1"),
        ("ana\nivo@x.example\n", {}, "class.csv:2: a name takes"),
        ("ana,3a,a@x.example\n", {}, "class.csv:1: no header .* --column"),
        ("Vorname;Nachname\nAna;Kovač\n", {}, "class.csv:1: .* 1 'Vorname' and 2 'Nachname'.* --column"),
        ("Vorname;Nachname\nAna;Kovač\n", {"columns": ["1"]}, "--first-row 1 or --first-row 2"),
        ("Name;Mail\nAna;a\n", {"columns": ["Ime"]}, "no column 'ime' .* 1 'Name' and 2 'Mail'"),
        ("Name;Mail\nAna;a\n", {"columns": ["0"]}, "no column 0"),
        ("Name;Name\nAna;Ivo\n", {}, "several columns are headed 'Name'"),
        ("Class 3a\nAna Kovač\nIvo Šimić", {}, "'Class 3a' may be a title .* --first-row 2"),
        ("Polaznici\nAna Kovač\nIvo Šimić", {}, "may be a title"),
        ("Autumn Cup\n\nAna Kovač\nIvo Šimić", {}, "may be a title .* --first-row 3"),
        ("Autumn Cup 2027\nAna Kovač\nIvo Šimić", {}, "may be a title"),
        ("Name\nAna Kovač\nIvo Šimić\nTotal: 2", {}, "--last-row 3"),
        ("ana\nTeam\nivo", {}, "class.csv:2: 'Team' may be a header"),
        ("name,group\nKovac, Ivo,3\n", {}, "class.csv:2: this line has more cells"),
        ('"ana\nivo\n', {}, "not closed"),
        ("name\nАна Јовић".encode("cp1251"), {}, "class.csv, line 2: this is not Unicode .* --encoding"),
        ("name\n", {}, "lists nobody"),
        ("<html><table><tr><td>ana", {}, "Save the list as CSV"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), {}, "Save the list as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", {}, "old .xls file, or needs a password"),
        (workbook(A=[["ana"]])[:-100], {}, "is damaged"),
        (zipped({"xl/workbook.xml": "<"}), {}, "is damaged"),
        (workbook(A=[["ana"]], B=[["ivo"]]), {}, "the sheets 'A' and 'B'. Choose one with --sheet"),
        (workbook(A=[["ana"]]), {"sheet": "C"}, "has no sheet 'C'"),
    ],
    ids=range(25),
)
def test_a_wrong_or_ambiguous_class_list_invites_nobody(tmp_path, content, layout, problem):
    folder = write_league(tmp_path / "ladder", []).parent
    with pytest.raises(InputError, match=problem):
        invite(folder, names_in(tmp_path, content, **layout), again=True)
    assert not Registry(folder).entrants()


def test_a_dry_run_says_what_was_understood_and_who_is_revoked(arena):
    registry = Registry(folder := write_league(arena.folder / "ladder", []).parent)
    invite(folder, {"": "Šimić, Ivo"}, again=False)
    registry.revoke("Šimić, Ivo")
    done = arena("league", "invite", "ladder", "--list", arena.write("grades.csv", GRADEBOOK), "--dry-run")
    assert done.stdout == 'name,token\n"Kovač, Ana",\n' and registry.entrants() == ["Šimić, Ivo"]
    for said in ("the column 'Student'", "row 3, 'Points Possible | 10'", "2 names", "Skipped 'Šimić, Ivo'"):
        assert said in done.stderr
