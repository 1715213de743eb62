"""The explorer in Chromium."""

import io
import re
import zipfile

import pytest


@pytest.fixture
def page(browser):
    """A tab, in which a script's error or a breach of the security policy fails the test."""
    with browser.new_context() as context:
        tab, faults = context.new_page(), []
        tab.set_default_timeout(60_000)
        tab.on("pageerror", faults.append)
        tab.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        yield tab
    assert not faults


def test_from_a_few_letters_to_a_document_by_keyboard(page, client):
    page.goto(str(client.base_url))
    page.keyboard.press("/")
    page.keyboard.type("stock m")
    page.get_by_role("option", name="stock market").first.wait_for()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"/phrase\?q=stock\+market$"))
    page.locator(".node a").first.press("Enter")
    page.wait_for_url(re.compile("/document"))
    assert page.locator("#hit").inner_text().lower().split() == ["stock", "market"]


def test_a_filter_from_the_dialog_reaches_the_download(page, client, corpus):
    page.goto(f"{client.base_url}/rankings?min_freq=2")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("dialog").get_by_label("FRA").check()
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url(re.compile("country=FRA"))
    page.get_by_label("Rank by").select_option("pmi")
    page.wait_for_url(re.compile("measure=pmi"))
    wanted = corpus.top(2, "pmi", min_freq=2, limit=50, where="country = 'FRA'")[
        "ngram"
    ].to_pylist()
    assert page.locator("th a.phrase").all_inner_texts() == wanted
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").first.click()
    lines = download.value.path().read_text().splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == wanted


def test_a_download_that_is_refused_says_why(page, serve, corpus):
    page.goto(f"{serve(corpus, rows=5).base_url}/lines?q=market&limit=3")
    page.get_by_text("Export").click()
    page.get_by_role("link", name="CSV").last.click()
    page.get_by_role("status").get_by_text("more than 5 rows").wait_for()


def test_a_file_and_a_folder_can_be_dropped(page, serve, index, bearer, tmp_path):
    names = ["alone.txt", "notes/a.txt", "notes/deep/a.txt"]
    (tmp_path / "notes" / "deep").mkdir(parents=True)
    for name in names:
        (tmp_path / name).write_text(f"Red wine in {name}.")
    page.goto(f"{serve(index, writes=True).base_url}/?token={bearer['authorization'].split()[1]}")
    files = [str(tmp_path / name) for name in ("alone.txt", "notes")]
    data = {"items": [], "files": files, "dragOperationsMask": 1}
    mouse = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 350, "data": data})
    page.get_by_text("3 added").wait_for()
    assert index.documents()["doc_id"].to_pylist() == names


def test_a_chart_can_be_saved(page, client):
    page.goto(f"{client.base_url}/phrase?q=market")
    page.locator("#trend summary").click()
    for format, sign in (("PNG", b"\x89PNG"), ("SVG", b"market: occurrences per million")):
        with page.expect_download() as download:
            page.get_by_role("button", name=format).click()
        assert sign in download.value.path().read_bytes()


def test_the_keyphrases_of_a_long_text_can_be_downloaded(page, client, corpus):
    text = "The stock market fell, and red wine rose. " * 2000
    page.goto(f"{client.base_url}/keyphrases")
    page.get_by_label("Text").fill(text)
    page.keyboard.press("Control+Enter")
    page.locator("body:has(article) > footer").wait_for()
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").first.click()
    best = corpus.keyphrases(text=text)["term"][0].as_py()
    assert best in download.value.path().read_text().splitlines()[1]


def test_lines_are_aligned_in_both_directions(page, client):
    for phrase, sign in (("market", 1), ("الأمم المتحدة", -1), ("安全", 1)):
        page.goto(f"{client.base_url}/lines?q={phrase}")
        before, nodes = (
            [cell.bounding_box()["x"] for cell in page.locator(selector).all()[:5]]
            for selector in (".before", ".node")
        )
        assert len(nodes) > 1 and len(set(nodes)) == 1 and sign * (nodes[0] - before[0]) > 0


def test_a_phone_in_the_dark(page, client):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for path in ("", "phrase?q=stock+market", "rankings", "glossary", "documents", "sql"):
        page.goto(f"{client.base_url}/{path}")
        assert page.locator("html").evaluate("root => root.scrollWidth") <= 360, path

    def brightness():
        colour = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
        return int(re.search(r"\d+", colour)[0])

    assert brightness() < 50
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    assert brightness() > 200


def test_from_no_index_to_a_glossary(page, serve, index, bearer):
    client = serve(index, writes=True)
    page.goto(str(client.base_url))
    page.get_by_label("give the token").fill(bearer["authorization"].split()[1])
    page.get_by_role("button", name="Unlock").click()
    page.wait_for_url(re.compile("/documents$"))

    def upload(name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        page.locator("[type=file]").set_input_files(file)

    upload("bad.jsonl", b'{"text": \n{}\n')
    assert "bad.jsonl" in page.locator(".outcome .error").inner_text()
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packed:
        for n in range(3):
            packed.writestr(f"{n}.txt", f"The wind turbine {n} has a rotor blade. A cookie banner.")
    upload("notes.zip", archive.getvalue())
    page.get_by_text("3 added").wait_for()
    page.get_by_role("link", name="Explore the corpus").click()
    page.get_by_role("link", name="Glossary", exact=True).click()
    page.wait_for_url(re.compile("/glossary"))
    page.get_by_label("Block cookie banner").click()
    page.get_by_label("Undo cookie banner").wait_for()
    terms = index.terms()["term"].to_pylist()
    assert "rotor blade" in terms and "cookie banner" not in terms
    page.get_by_label("Undo cookie banner").click()
    page.get_by_label("Block cookie banner").wait_for()
    page.goto(f"{client.base_url}/documents")
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove").first.click()
    page.get_by_role("heading", name="2 documents").wait_for()
