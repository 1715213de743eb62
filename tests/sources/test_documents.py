import io
import zipfile
from functools import partial

import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from collodb.errors import SourceError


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


@pytest.mark.parametrize(
    "suffix", ["txt", "pdf", "docx", "epub", "srt", "xlsx", "parquet", "xml", "csv", "json"]
)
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


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "utf-8-sig"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "é"),
        ("a.html", '<meta charset="koi8-r">é'),
        ("a.xml", "<a>é</a>"),
        ("a.tsv", "id\ttext\r\n1\té\r\n"),
        ("a.jsonl", '{"text": "é"}\n'),
        ("a.json", '[{"text": "é"}]'),
    ],
)
def test_byte_order_mark(read, name, content, encoding):
    assert read(name, content.encode(encoding)).texts == ["é"]


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ('<meta charset="iso-8859-1">', "cp1252", "œuf café"),
        ('<meta http-equiv=Content-Type content="text/html; charset=Shift_JIS">', "sjis", "図書館"),
        ('<meta charset="iso-8859-1">', "utf-8", "café"),
    ],
)
def test_declared_encoding(read, declaration, encoding, text):
    assert read("a.html", f"{declaration}<p>{text}".encode(encoding)).texts == [text]


STORY = "The river bridge closes in May, and drivers must take the ferry."


@pytest.mark.parametrize(
    "page",
    [
        "<title>Site</title><div>Banner</div><main><h1></h1><p>{}</p></main><p>Rights</p>",
        "<header>Site</header><nav>Home</nav><p>{}</p><aside>More</aside><footer>Rights</footer>",
        '<div id="siteFooter">Rights</div><div class="cookie-banner">Accept</div><p>{}</p>',
        "<ul><li><a href=a>Home</a><li><a href=b>News</a><li><a href=c>Shop</a></ul><p>{}</p>",
        '<form><div class="page has-sidebar"><div class="sidebar-layout">{}</div></div></form>',
        "<nav><a href=a>Home</a></nav><header><p>{}",
        "<div><a href=a>Home</a> | <a href=b>News</a></div><p>{}</p><div>© 2024 Site</div>",
        '<div id="header">Site</div><p>{}</p><div aria-modal="true">Subscribe</div>',
        "<div>This site uses cookies. <a href=a>More</a></div><p>{}</p><form>Email</form>",
        "<table><td><a href=a>Home</a><br><a href=b>News</a><br><a href=c>Shop</a><td>{}</table>",
    ],
)
def test_chrome_goes(read, page):
    assert read("a.html", page.format(STORY)).texts == [STORY]


@pytest.mark.parametrize(
    "part",
    [
        "<ul><li>kept</ul>",
        '<section id="cookies">kept</section>',
        '<div class="menu">kept</div>',
        '<div class="post tag-advertisement cookie-recipe">kept</div>',
        "<article><header>kept</header></article>",
        "<header><a href=a>Site</a><h1>kept</h1></header>",
    ],
)
def test_content_stays(read, part):
    assert read("a.html", f"{part}<p>{STORY}").texts == [f"kept\n\n{STORY}"]


def test_words_that_only_look_like_chrome_stay(read):
    page = (
        '<p>Eat <span class="cookie">dough</span></p><p>Copyright law is old</p>'
        f'<div id="car-navigation"><h2>Car navigation</h2><p>Maps</p></div><p>{STORY}'
    )
    kept = ["Eat dough", "Copyright law is old", "Car navigation", "Maps", STORY]
    assert read("a.html", page).texts == ["\n\n".join(kept)]


def test_a_news_feed_loses_the_html_of_its_entries(read):
    feed = "<rss><item><description>&lt;p>Red &lt;b>wine&lt;/b></description></item></rss>"
    assert read("a.xml", feed).texts == ["Red wine"]


def test_footnote_marks(read):
    page = """<p>Stock market<sup>1</sup> and wine<sup><a href="#n">[2]</a></sup> or salt<a
        href="#n">3</a> on the 1<sup>st</sup>, see part <a href="#p">4</a>"""
    assert read("a.html", page).texts == ["Stock market and wine or salt on the 1st, see part 4"]
    assert read("a.md", "red[^1] wine\n\n[^1]: Dry.").texts == ["red wine\n\nDry."]


def test_tei_parts_no_phrase(read):
    page = """<TEI><text><p><name>Red</name> <term>wine</term></p><p>stock<note n="1"><p>A note.</p>
        </note> <quote><name>market</name> <date>day</date></quote><ref target="#n">2</ref> renew-
        <lb/><pb/><fw>12</fw><lb/>able</p></text></TEI>"""
    assert read("a.xml", page).texts == ["Red wine\n\nstock market day renew-\nable\n\nA note."]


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


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    "namespace",
    [
        "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
        "http://purl.oclc.org/ooxml/wordprocessingml/main",
    ],
    ids=["transitional", "strict"],
)
def test_docx(read, namespace):
    body = """<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr><w:r><w:t>S</w:t></w:r></w:p>
        <w:p><w:r><w:t>tock mar</w:t></w:r><w:r><w:t>ket</w:t></w:r>
        <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>12</w:t></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
        <w:del><w:r><w:tab/><w:delText>gone</w:delText></w:r></w:del><w:r><w:t> 12</w:t></w:r></w:p>
        <w:tbl><w:tr><w:tc><w:p><w:r><w:t>a</w:t><w:tab/><w:t>b</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"""
    parts = {
        "_rels/.rels": '<R><Relationship Type="x/officeDocument" Target="/word/d.xml"/></R>',
        "word/d.xml": f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>',
    }
    assert read("a.docx", zipped(parts)).texts == ["Stock market 12\n\na\tb"]


def test_epub(read):
    page = '<?xml version="1.0"?><html><head><title/><script src="s"/></head><body>{}</body></html>'
    parts = {
        "META-INF/container.xml": '<c><rootfile full-path="O/b.opf"/></c>',
        "O/b.opf": """<package><item id="a" href="a%201.xhtml" media-type="application/xhtml+xml"/>
            <item id="b" href="../b.xhtml" media-type="application/xhtml+xml"/>
            <item id="n" href="n.xhtml" media-type="application/xhtml+xml" properties="nav"/>
            <itemref idref="n"/><itemref idref="b"/><itemref idref="a"/></package>""",
        "O/a 1.xhtml": page.format('<p>red<span epub:type="pagebreak">7</span>&nbsp;wine</p>'),
        "b.xhtml": page.format('<header><p>Café<a epub:type="noteref">1</a></p></header>'),
    }
    assert read("a.epub", zipped(parts)).texts == ["Café\n\nred\xa0wine"]
    parts["META-INF/encryption.xml"] = '<e><CipherReference URI="b.xhtml"/></e>'
    with pytest.raises(SourceError, match="DRM"):
        read("a.epub", zipped(parts))


def test_subtitles(read):
    srt = (
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>a sourdough</i>\r\n\r\n"
        "2\r\n00:00:02,100 --> 00:00:03,000\r\nloaf [Music]\r\n- 1984\r\n"
        "3\r\n00:00:09,000 --> 00:00:10,000\r\nlater\r\n"
    )
    assert read("a.srt", srt).texts == ["a sourdough\nloaf\n\n1984\n\nlater"]
    loose = "1\n0:00:01 --> 0:00:02\n\nANN: red\n\n2\n0:00:02 --> 0:00:03\nwine\n(sighs) no\n"
    assert read("b.srt", loose).texts == ["red\nwine\n\nno"]
    vtt = (
        "WEBVTT\nKind: captions\n\nNOTE no\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ann>fish<00:01.500><c> &amp;</c>\n\n00:02.000 --> 00:03.000\nfish &amp;\nchips\n\n"
        "00:03.000 --> 00:04.000\n<v Bob>yes\n"
    )
    assert read("a.vtt", vtt).texts == ["fish &\nchips\n\nyes"]


def test_pdf_without_text(read, tmp_path):
    Figure().savefig(tmp_path / "scan.pdf")
    with pytest.raises(SourceError, match="OCR"):
        read("scan.pdf")


def test_spaced_letters_are_one_word(read, tmp_path):
    figure = Figure((8, 10))
    for place, letter in enumerate("RED WINE"):
        figure.text(0.1 + place * 10 / 576, 0.7, letter.strip(), family="monospace", size=10)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(tmp_path / "a.pdf")
    assert read("a.pdf").texts == ["RED WINE"]


def test_pdf(read, tmp_path):
    full = "xxxx xxxx xxxx xxxx xxxx xxxx xxxx"
    pages = [
        [full, "a short last line.", "Then xxxx xxxx xxxx xxxx xxxx xxxx", f"{full[5:]} mar-"],
        [f"ket {full[5:]}", f"{full[10:]} red wine", f"and {full[5:]}", "ends here."],
    ]
    with PdfPages(tmp_path / "a.pdf") as pdf, rc_context({"pdf.fonttype": 42}):
        for number, lines in enumerate(pages, 1):
            figure = Figure((8, 10))
            write = partial(figure.text, family="monospace", size=10)
            write(0.1, 0.95, f"Annual report, part {number}")
            for place, line in enumerate(lines):
                write(0.1, 0.7 - place * 12 / 720, line)
                if line.endswith("wine"):
                    write(0.1 + len(line) * 6.02 / 576, 0.705 - place * 12 / 720, "12", size=6)
            write(0.5, 0.05, str(number))
            pdf.savefig(figure)
    first, second = "\n".join(pages[0][:2]), "\n".join(pages[0][2:] + pages[1])
    assert read("a.pdf").texts == [f"{first}\n\n{second}"]
