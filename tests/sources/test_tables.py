import datetime
import time

import openpyxl
import pytest

from collodb.errors import SourceError


@pytest.mark.parametrize(
    "content",
    [
        'id,text,year\n007,"a, b",1999\n8,NA,2000\n',
        "\ufeffid;text;year\r\n007;a, b;1999\r\n;;\r\n8;NA;2000",
        "sep=|\nid|text|year\n007|a, b|1999\n8|NA|2000\n",
        'Survey\nExported,today\n\nid, Text, year,\n007, "a, b", 1999,\n8, NA, 2000,\n',
        "id\ttext\tyear\r007\ta, b\t1999\rid\ttext\tyear\r8\tNA\t2000\r",
    ],
)
def test_csv_as_people_save_it(read, content):
    got = read("a.csv", content)
    assert (got.ids, got.texts) == (["007", "8"], ["a, b", "NA"])
    assert got.metadata == [{"year": "1999"}, {"year": "2000"}]


def test_single_column_keeps_its_commas(read):
    assert read("a.csv", "text\nyes, and no\nmaybe, not\n").texts == ["yes, and no", "maybe, not"]


def test_value_that_reads_like_a_header(read):
    got = read("a.csv", ",kind,message\n0,text,Hello to all of you out there\n")
    assert got.texts == ["Hello to all of you out there"]


def test_lines_count_the_breaks_inside_cells(read):
    got = read("a.csv", 'id,text\n1,"a\r\n\r\nb"\n2,c\n')
    assert (got.texts, got.lines) == (["a\n\nb", "c"], [2, 5])


def test_stray_quote_costs_one_row(read):
    got = read("a.csv", 'id,text\n1,a\n2,"b\n3,c\n4,d,e\n5,f\n', skip_bad=True)
    assert got.ids == ["1", "3", "5"]
    assert "line 3: a quote" in got.bad[0]
    assert "line 5: the header on line 1 has 2 cells, and this row 3" in got.bad[1]


def test_tsv_with_literal_quotes(read):
    got = read("a.tsv", 'id\ttext\n1\t"No," she said\n2\t"Open\n3\tplain\n')
    assert got.texts == ['"No," she said', '"Open', "plain"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1,The first of many rows here\n2,The second of many rows here\n", "--text-field"),
        ("text,text\na,b\n", "two columns"),
        ("id,text\n1,café\n".encode("cp1252"), "line 2: .*--encoding"),
        ("id,text\n1,café\n".encode("utf-16-le"), "--encoding"),
    ],
)
def test_doubtful_csv_is_refused(read, content, message):
    with pytest.raises(SourceError, match=message):
        read("a.csv", content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_named_encoding(read, encoding):
    assert read("a.csv", "id,text\n1,café\n".encode(encoding), encoding=encoding).texts == ["café"]


def test_workbook(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About these sheets"])
    book.active.append(["They were exported by the survey team last year"])
    sheet = book.create_sheet("data")
    day = datetime.date(2024, 1, 2)
    for row in ([], ["Title"], ["id", "text", "day"], ["007", "NA", day], [], [7.0, "b", None]):
        sheet.append([None, *row])
    book.save(tmp_path / "a.xlsx")
    got = read("a.xlsx")
    assert (got.ids, got.texts, got.lines) == (["007", "7"], ["NA", "b"], [4, 6])
    assert got.metadata == [{"day": "2024-01-02"}, {"day": None}]


def test_every_sheet_of_documents_is_read(read, tmp_path):
    book = openpyxl.Workbook()
    for name in ("2023", "2024"):
        sheet = book.create_sheet(name)
        sheet.append(["text"])
        sheet.append([f"in {name}"])
    book.save(tmp_path / "a.xlsx")
    got = read("a.xlsx")
    assert got.texts == ["in 2023", "in 2024"]
    assert got.metadata == [{"sheet": "2023"}, {"sheet": "2024"}]


def test_workbook_with_a_far_cell(read, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SourceError, match="XFD1048576"):
        read("a.xlsx")


@pytest.mark.parametrize("last", ['It was over."', "It was over.", 'It was "over" then.'])
def test_stray_quote_in_tsv_swallows_no_rows(read, last):
    texts = ['"Stop, he said.', "The market fell.", last, "Red wine."]
    content = "id\ttext\n" + "".join(f"{i}\t{text}\n" for i, text in enumerate(texts))
    assert read("a.tsv", content).texts == texts


def test_quoted_lines_are_told_from_stray_quotes(read):
    assert read("a.tsv", 'id\ttext\n1\t"a\nb\n\tc\nd"\n').texts == ["a\nb\n\tc\nd"]
    assert read("a.tsv", 'id\ttext\nx\t"if a:\n\tb"\n').texts == ["if a:\n\tb"]
    assert read("a.csv", 'id,text\n1,"yes, a\nno, b"\n').texts == ["yes, a\nno, b"]
    with pytest.raises(SourceError, match="line 2: a quote"):
        read("a.csv", 'id,text\n1,"Stop\n2,Go\n3,Over"\n')


@pytest.mark.parametrize("ids", [("a1", "a2", "a3"), ("10", "25", "30")])
def test_rising_ids_give_a_stray_quote_away(read, ids):
    with pytest.raises(SourceError, match="line 2: a quote"):
        read("a.csv", 'id,text\n{},"Stop\n{},It fell\n{},Over"\n'.format(*ids))
    assert read("b.csv", 'id,text\n7,"It drew\n10,000 people"\n').ids == ["7"]


def test_stray_quotes_on_every_line_take_linear_time(read):
    began = time.process_time()
    assert read("a.tsv", "key\ttext\n" + 'a"\t"b\n' * 10_000).texts == ['"b'] * 10_000
    assert time.process_time() - began < 5
