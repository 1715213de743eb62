import docx
import pytest
from matplotlib.figure import Figure

from collodb.errors import SourceError
from collodb.sources.batch import Token


def test_text_file(read):
    got = read("a.txt", "\ufeffone\r\ntwo\r\rthree")
    assert (got.ids, got.texts, got.lines) == (["a.txt"], ["one\ntwo\n\nthree"], [0])
    assert got.batches[0].origin == "file"


def test_lines(read):
    got = read("a.txt", "one\r\n \ntwo", lines=True)
    assert (got.ids, got.texts, got.lines) == ([None, None], ["one", "two"], [1, 3])


def test_undecodable_text_names_the_option(read):
    with pytest.raises(SourceError, match=r"a\.txt, line 2: .*--encoding"):
        read("a.txt", b"tea\ncaf\xe9")
    assert read("a.txt", encoding="cp1252").texts == ["tea\ncafé"]


@pytest.mark.parametrize("suffix", ["txt", "pdf", "docx", "xlsx", "parquet", "xml", "csv", "json"])
def test_unreadable_file_is_one_bad_row(read, tmp_path, suffix):
    (tmp_path / f"a.{suffix}").write_bytes(b"\x01\0\0\0" * 50)
    (tmp_path / "b.txt").write_text("fine")
    got = read("", skip_bad=True)
    assert got.texts == ["fine"]
    assert [row.source for batch in got.batches for row in batch.bad] == [f"a.{suffix}"]


def test_html(read):
    page = """<title>T</title><style>p {}</style><p>Stock <b>mar</b>ket<!-- no --> &amp;

        more<br>text<script>x</script><table><tr><td>a<td>b</table></body></html>after"""
    assert read("a.html", page).texts == ["T\n\nStock market & more\ntext\n\na\n\nb\n\nafter"]


def test_html_too_deep_is_not_cut_in_silence(read):
    with pytest.raises(SourceError, match="depth"):
        read("a.html", "<div>" * 5000 + "lost")


def test_markdown(read):
    page = (
        "---\ntitle: x\n---\n# Head\nA [link](http://x.org) and *stress*\nhere\n\n"
        "- one\n- two\n\n| a | b |\n|---|---|\n| c | d |\n"
    )
    blocks = ["Head", "A link and stress here", "one", "two", "a", "b", "c", "d"]
    assert read("a.md", page).texts == ["\n\n".join(blocks)]


def test_tei(read):
    page = """<?xml version="1.0" encoding="ISO-8859-1"?><TEI xmlns="http://www.tei-c.org/ns/1.0">
        <teiHeader><title>no</title></teiHeader><text><head>Café</head><p>A <term>fine</term>
        <choice><sic>teh</sic><corr>the</corr></choice> mar-<lb break="no"/>ket</p>
        <s><w>two</w><w>words</w></s><x>a</x><x>b</x></text></TEI>"""
    got = read("a.xml", page.encode("latin-1"))
    assert got.texts == ["Café\n\nA fine the market\n\ntwo words\n\na\n\nb"]


def test_only_internal_entities_are_expanded(read, tmp_path):
    assert read("a.xml", '<!DOCTYPE a [<!ENTITY e "word">]><a>&e;</a>').texts == ["word"]
    (tmp_path / "other").write_text("fetched")
    with pytest.raises(SourceError, match="never fetched"):
        read("a.xml", f'<!DOCTYPE a [<!ENTITY e SYSTEM "{tmp_path}/other">]><a>&e;</a>')


def test_entities_cannot_multiply_without_limit(read):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(8))
    with pytest.raises(SourceError, match="amplification"):
        read("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e8;</a>')


def test_docx(read, tmp_path):
    document = docx.Document()
    document.add_paragraph("stock mar").add_run("ket").bold = True
    document.add_table(1, 2).cell(0, 1).text = "cell"
    document.save(tmp_path / "a.docx")
    assert read("a.docx").texts == ["stock market\n\ncell"]


def test_pdf(read, tmp_path):
    figure = Figure()
    figure.savefig(tmp_path / "scan.pdf")
    figure.text(0.1, 0.5, "stock market")
    figure.savefig(tmp_path / "a.pdf")
    assert read("a.pdf").texts == ["stock market"]
    with pytest.raises(SourceError, match="OCR"):
        read("scan.pdf")


def conllu(*rows):
    def line(number, form, lemma, tag, misc="_"):
        return "\t".join([number, form, lemma, tag, *"_____", misc])

    return "".join((line(*row.split()) if row[:1].isdigit() else row) + "\n" for row in rows)


def test_conllu_keeps_tokens_as_written(read):
    content = conllu(
        *("# newdoc id = d1", "1-2 du _ _", "1 de de ADP", "2 le le DET"),
        *("3 vins vin NOUN SpaceAfter=No", "3.1 x x X", "", "# newdoc id = d1", "1 Oui oui INTJ"),
        *("", "# newdoc", "1 Non _ _"),
    )
    got = read("a.conllu", content)
    first = [Token("du", "de", "ADP"), Token("vins", "vin", "NOUN", False)]
    assert got.texts == [[first, [Token("Oui", "oui", "INTJ")]], [[Token("Non")]]]
    assert (got.ids, got.lines) == (["d1", None], [1, 11])


def test_conllu_without_newdoc_is_one_document(read):
    got = read("a.conllu", conllu("1 a a X", "", "1 b b X"))
    assert (got.batches[0].origin, got.ids, len(got.texts[0])) == ("file", ["a.conllu"], 2)


def test_bad_conllu_line_costs_its_document(read):
    content = conllu("# newdoc id = a", "oops", "", "# newdoc id = b", "1 b b X")
    got = read("a.conllu", content, skip_bad=True)
    assert got.ids == ["b"]
    assert "line 2" in got.bad[0]
