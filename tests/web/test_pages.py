"""The pages as the server sends them. test_browser.py has what needs their scripts."""

import re
from urllib.parse import quote

import duckdb
import lxml.html
import pytest

from collodb.web import filters, marks

MARKUP = "<img src=x onerror=alert(1)>"
PAGES = [
    "/",
    "/phrase?q=market",
    "/phrase?q=stock+market&by=country",
    "/phrase?q=mark*",
    "/lines?q=market&sort=right&show=year",
    "/lines?q=market&sort=example&show=year",
    "/document?id=d1&q=market",
    "/rankings?n=3&measure=log_dice",
    "/rankings?n=1",
    "/rankings?window=3",
    "/glossary",
    "/compare?a.is:country=FRA",
    "/compare?a.from:year=2002&b.to:year=2000&n=2&min_freq=1",
    "/search?q=stock+market",
    "/search?like=d1",
    "/keyphrases?text=The+stock+market+fell",
    "/documents",
    "/sql?sql=from+ngrams+limit+3",
]


def opened(client, address):
    response = client.get(address)
    assert response.status_code == 200
    page = lxml.html.fromstring(response.text)
    assert page.xpath("//footer"), "it was cut short"
    return page


def errors(page):
    return [found.text for found in page.find_class("error")]


@pytest.mark.parametrize("address", PAGES)
def test_a_page_has_rows_to_download_and_their_command(client, address):
    page = opened(client, address)
    assert not errors(page)
    menu = page.find_class("export")[0]
    assert menu.find_class("command")[0].text.startswith("collodb ")
    assert len(client.get(menu.xpath(".//a/@href")[0]).text.splitlines()) > 1


@pytest.mark.parametrize(
    "address", ["/?is:country=FRA", "/rankings?n=3", "/glossary", "/compare?a.is:country=FRA"]
)
def test_a_count_leads_to_as_many_lines(client, address):
    links = opened(client, address).xpath("//main//a[starts-with(@href, '/lines')]")
    assert links
    for link in (links[0], links[-1]):
        heading = opened(client, link.get("href")).xpath("//h2")[0].text
        assert heading.split()[0] == link.text.split()[0].replace("0", "Lines", link.text == "0")


def test_a_sketch_and_dates(serve, index, tmp_path):
    sentence = "1\t{0}\tmake\tVERB\t_\t_\t0\troot\t_\t_\n"
    sentence += "2\tdecisions\tdecision\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
    (parsed := tmp_path / "a.conllu").write_text("".join(map(sentence.format, ("Make", "Made"))))
    index.ingest(parsed)
    index.add([{"text": "decisions " * month, "day": f"25/{month}/2022"} for month in (1, 5, 9)])
    client = serve(index)
    for word in ("decisions", "decision"):
        (table,) = opened(client, f"/phrase?q={word}").find_class("sketch")[0]
        assert table.xpath(".//th/a")[0].text == "make"
        assert opened(client, table.xpath(".//td/a/@href")[0]).xpath("//h2")[0].text == "2 lines"
    for address in ("/phrase?q=decisions&pos=NOUN", "/phrase?q=decision&against=make"):
        links = opened(client, address).xpath("//*[@id='sketch']//a[contains(@href, '/lines')]")
        for link in (links[0], links[-1]):
            if link.text != "0" and "near=decision" not in link.get("href"):
                assert opened(client, link.get("href")).xpath("//h2")[0].text == "2 lines"
    points = opened(client, "/phrase?q=decisions").xpath("//*[@id='trend']//svg//a/@href")
    assert [opened(client, p).xpath("//h2")[0].text[0] for p in points] == ["1", "5", "9"]


def test_a_line_leads_to_its_hit_in_its_document(client):
    lines = opened(client, "/lines?q=stock+market")
    for row in lines.xpath("//table/tbody/tr")[:4]:
        (hit,) = opened(client, row.xpath("td[@class='node']/a/@href")[0]).xpath("//*[@id='hit']")
        after = "".join(hit.xpath("following::text()")).split()
        assert hit.text.lower().split() == ["stock", "market"]
        assert "".join(after).startswith("".join(row.find_class("after")[0].text_content().split()))


def test_filters_choose_documents_and_follow_every_link(client, rows):
    page = opened(client, "/?is:country=FRA&is:country=USA&from:year=2001&to:year=2002")
    wanted = [r for r in rows if r["country"] in ("FRA", "USA") and 2001 <= r["year"] <= 2002]
    assert page.xpath("//dd/a")[0].text == str(len(wanted))
    assert all("from:year=2001" in href for href in page.xpath("//nav/a/@href|//th/a/@href"))


@pytest.mark.parametrize("field", ["order", "my field", 'a"b', "x:y", "Année"])
def test_any_field_and_value_can_be_filtered(field):
    table = f"(values ('it''s'), ('or')) t({filters.column(field)})"
    for test, value in (("is", "it's"), ("like", "T'S"), ("in", "it'"), ("to", "j")):
        (found,) = filters.parse([(f"{test}:{field}", value), ("q", "x")])
        assert duckdb.connect().sql(f"from {table} where {found.sql}").fetchall() == [("it's",)]


def test_markup_stays_text(client):
    odd, name = quote(MARKUP), quote(f"{MARKUP}\"'0")
    for address in (
        "/", "/filters", "/documents?limit=500", f"/?is:{odd}={odd}", "/lines?q=goods",
        f"/document?id={name}&q=goods", f"/phrase?q={odd}", "/search?q=goods",
        f"/keyphrases?text={odd}", f"/sql?sql=select '{odd}' as \"{odd}\"", f"/rankings?n={odd}",
    ):  # fmt: skip
        text = client.get(address).text
        assert "&lt;img src=x" in text and "<img src=x" not in text, address


@pytest.mark.parametrize(
    ("address", "says"),
    [
        ("/phrase", "What can be looked up"),
        ("/phrase?q=zebra", "does not occur"),
        ("/phrase?q=[word=", "What can be looked up"),
        ("/lines", "Type a word"),
        ("/document?id=gone&part=x", "may have been removed"),
        ("/rankings?min_freq=99999&limit=x", "Lower the least count"),
        ("/?from:year=3000", "No document passes"),
        ("/?where=colour", "The fields are"),
        ("/compare", "against the rest"),
        ("/search?q=zebra", "Try others"),
        ("/sql?sql=selec", "did not run"),
    ],
)
def test_a_page_with_nothing_to_show_says_what_to_do(client, address, says):
    assert says in opened(client, address).text_content()


def test_an_unknown_page(client):
    response = client.get("/nowhere", headers={"accept": "text/html"})
    assert response.status_code == 404 and "no such page" in response.text


def test_a_long_document_comes_in_parts_that_lose_nothing():
    text = "".join(f"Line {n} of red wine.\n" for n in range(15_000))
    hit = {"left": "Line 14000 of", "node": "red  wine", "right": ".", "sentence": 9, "position": 3}
    parts = [marks.part(text, [hit], [{"term": "wine"}], number) for number in (1, 2, 3, 4)]
    assert "".join(piece.text for part in parts for piece in part.pieces) == text
    last = marks.part(text, [hit], [], at="9.3")
    assert (last.number, last.count) == (4, 4)
    assert re.search(r"14000 of $", last.pieces[0].text) and last.pieces[1].text == "red wine"
