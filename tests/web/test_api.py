import csv
import io
import json
import shlex
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import openpyxl
import psutil
import pyarrow as pa
import pytest

from collodb.index.operations import operations
from collodb.web import arguments

ENDLESS = "select max(hash(range)) from range(1e15::bigint)"


@pytest.mark.parametrize(
    ("verb", "values"),
    [
        ("top", {"n": 3, "measure": "pmi", "all_words": "true", "where": "country = 'FRA'"}),
        ("score", {"phrases": ["stock market", "red wine"]}),
        ("kwic", {"phrase": "market", "sort": "right", "limit": 5}),
        ("collocates", {"phrase": "market", "left": 0}),
        ("trend", {"phrases": "market", "by": "year"}),
        ("compare", {"where": "year > 2001", "min_freq": 1}),
        ("terms", {}),
        ("show", {"ids": "d1"}),
        ("keyphrases", {"text": "- The stock market fell."}),
        ("keyphrases", {"ids": ["d1", "d2"]}),
        ("search", {"query": "-market", "snippet": "false"}),
        ("query", {"sql": "select ? as a, ? as b", "parameters": ["it's", "$2"]}),
    ],
)
def test_rows_are_those_of_the_command_that_is_shown(client, corpus, cli, verb, values):
    operation = operations("http")[verb]
    command = arguments.command(operation, "DB", arguments.arguments(operation, values))
    words = shlex.split(command)[3:]
    printed = cli(verb, corpus.path, "--format", "jsonl", *words).stdout.splitlines()
    assert printed
    for response in (
        client.get(f"/api/{verb}", params=values),
        client.post(f"/api/{verb}", json=values),
    ):
        assert response.json()["rows"] == list(map(json.loads, printed))
        assert response.json()["commit"] == 1


def test_documents_are_listed(client, rows):
    wanted = sorted(row["id"] for row in rows if row["country"] == "FRA")
    found = client.get("/api/documents", params={"where": "country = 'FRA'", "limit": 2}).json()
    assert ([row["doc_id"] for row in found["rows"]], found["hits"]) == (wanted[:2], len(wanted))


def test_a_part_is_counted_again_when_it_changes(serve, copy):
    client = serve(copy)
    for step in range(2):
        for where in ("country = 'FRA'", "country = 'FRA'", "country = 'USA'"):
            found = client.get("/api/top", params={"where": where}).json()["rows"]
            assert found == copy.top(where=where).to_pylist()
        changed = {"id": "d1", "text": "zebra crossing. " * 9, "country": "USA"}
        copy.add([changed], replace=True) if step == 0 else copy.remove("d1")
    assert "zebra" not in client.get("/api/query?sql=from subcorpus.unigrams").text


def test_formats(client, corpus):
    wanted = corpus.top()
    response = client.get("/api/top", headers={"accept": "text/csv"})
    assert response.headers["collodb-commit"] == "1"
    rows = csv.DictReader(io.StringIO(response.text))
    assert [float(row["llr"]) for row in rows] == wanted["llr"].to_pylist()
    assert pa.ipc.open_stream(client.get("/api/top?format=arrow").content).read_all() == wanted
    sheet = openpyxl.load_workbook(io.BytesIO(client.get("/api/top?format=xlsx").content)).active
    assert sheet["A2"].value == wanted["ngram"][0].as_py()


@pytest.mark.parametrize("format", ["json", "csv", "xlsx"])
def test_any_value_of_sql_is_given_or_refused(client, format):
    def run(values):
        return client.get("/api/query", params={"sql": f"select {values}", "format": format})

    found = run(
        "1 as a, 2 as a, 'nan'::double, 1e30::hugeint, interval 1 day, 'a'::blob, uuid(), now(), "
        "map([1], [2]), {'a': [1.5]}, time '12:00', date '1066-10-14', 'x'::enum('x'), [[1]]"
    )
    assert found.status_code == 200
    assert format != "json" or list(found.json()["rows"][0].items())[:2] == [("a", 1), ("a_1", 2)]
    assert "varchar" in run("date '12000-01-01'").json()["error"]


def test_batches_and_lists(client, corpus):
    texts = ["The stock market fell.", "Red wine is red wine."]
    found = client.post("/api/keyphrases", json={"text": texts}).json()["rows"]
    assert found == corpus.keyphrases(text=texts).to_pylist()
    found = client.post("/api/top", json={"extra_stopwords": ["market"]}).json()["rows"]
    assert found == corpus.top(extra_stopwords=["market"]).to_pylist() != corpus.top().to_pylist()
    queries = {"q1": "red wine", "q2": "stock"}
    found = client.post("/api/search", json={"queries": queries, "limit": 2}).json()["rows"]
    assert found == corpus.search(queries=queries, limit=2).to_pylist()
    tagged = client.post("/api/tag", json={"text": texts, "phrases": ["red wine"]}).json()["rows"]
    assert [row["text"] for row in tagged] == list(corpus.tag(texts, phrases=["red wine"]))


@pytest.mark.parametrize(
    ("address", "status", "says"),
    [
        ("/api/top?measure=best", 400, "best"),
        ("/api/top?limit=-1", 400, "--limit must be 0 or more"),
        ("/api/top?limit=many", 400, "whole number"),
        ("/api/top?limit=1&limit=2", 400, "whole number"),
        ("/api/top?min_freq=" + "9" * 30, 400, "too large"),
        ("/api/top?colour=red", 400, "min_freq"),
        ("/api/top?format=pdf", 400, "csv"),
        ("/api/top?where=colour", 400, "country"),
        ("/api/kwic", 400, "phrase"),
        ("/api/show?ids=nope", 404, "no document 'nope'"),
        ("/api/search?like=nope", 404, "no document 'nope'"),
        ("/api/nothing", 404, "keyphrases"),
        ("/api/ingest?paths=.", 404, "There is no"),
    ],
)
def test_errors_say_why(client, address, status, says):
    response = client.get(address)
    assert response.status_code == status and says in response.json()["error"]


@pytest.mark.parametrize("verb", sorted(operations("http")))
def test_no_value_of_the_wrong_shape_breaks_the_server(client, verb):
    operation = operations("http")[verb]
    needed = {name: "year" for name, p in operation.parameters.items() if p.is_required}
    for name, parameter in operation.parameters.items():
        odd = ([[1]], {"a": [None]}, *([1.5] if parameter.kind is not str else []))
        for value in odd:
            assert client.post(f"/api/{verb}", json=needed | {name: value}).status_code < 500, name
    for body in (b"{", b"[1]", b"\xff"):
        assert client.post(f"/api/{verb}", content=body).status_code in (400, 403)


def test_openapi_describes_every_operation(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {f"/api/{name}" for name in operations("http")} - set(paths) == {
        "/api/add",
        "/api/remove",
    }
    top = {p["name"]: p["schema"] for p in paths["/api/top"]["get"]["parameters"]}
    assert top["min_freq"]["default"] == 3 and top["kind"]["enum"] == ["open", "compositional"]
    assert set(paths["/api/documents"]) == {"get", "post", "delete"}
    assert client.get("/health").json() == {"status": "ok"}


def test_writing_from_no_index(serve, index, bearer):
    client = serve(index, writes=True)
    client.headers.update(bearer)
    assert client.get("/api/top").status_code == 404
    added = client.post("/api/documents", json=[{"id": "a", "text": "red wine"}]).json()
    assert (added["added"], added["commit"]) == (1, 1)
    changed = {"documents": [{"id": "a", "text": "white wine"}]}
    assert client.post("/api/documents", json=changed).status_code == 409
    assert client.post("/api/documents?replace=true", json=changed).json()["replaced"] == 1
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packed:
        packed.writestr("inner.txt", "table salt")
    files = [("file", ("notes/b.txt", b"sea salt")), ("file", ("c.zip", archive.getvalue()))]
    assert client.post("/api/documents", files=files).json()["added"] == 2
    assert client.post("/api/documents?name=notes/b.txt", content=b"rock salt").json()["replaced"]
    bad = client.post("/api/documents?name=d.jsonl", content=b'{"text": "a"}\n{"text": \n{}\n')
    assert bad.status_code == 422 and "collodb-upload" not in bad.text and "d.jsonl" in bad.text
    assert client.delete("/api/documents?ids=a&ids=notes/b.txt").json()["removed"] == 2
    assert index.query("select doc_id from documents")[0][0].as_py().endswith("inner.txt")
    assert not len(index.check())


def test_another_process_writes_while_it_serves(serve, copy, spawn, write_jsonl):
    client = serve(copy)
    assert client.get("/api/kwic?phrase=zebra").json()["rows"] == []
    feed = write_jsonl("more.jsonl", [{"id": "z", "text": "a zebra crossing"}])
    assert spawn("ingest", copy.path, feed, "--wait", "5").wait() == 0
    answer = client.get("/api/kwic?phrase=zebra").json()
    assert (answer["commit"], answer["hits"]) == (2, 1)


def test_limits(serve, corpus, bearer):
    client = serve(corpus, writes=True, rows=5, memory_mb=100, upload_mb=1)
    assert len(client.get("/api/top?limit=5").json()["rows"]) == 5
    for values, says in [
        ({"sql": "from range(6)"}, "5 rows"),
        ({"sql": "select list(range::varchar) from range(1e9::bigint)"}, "memory"),
    ]:
        response = client.get("/api/query", params=values)
        assert response.status_code == 422 and says in response.json()["error"]
    assert "5 rows" in client.get("/api/top?limit=0").json()["error"]
    for content in (b"a " * 600_000, iter([b"a " * 300_000] * 2)):
        response = client.post("/api/documents?name=a.txt", content=content, headers=bearer)
        assert response.status_code == 413 and "1 MB" in response.json()["error"]
    response = serve(corpus, seconds=0.3).get("/api/query", params={"sql": ENDLESS})
    assert response.status_code == 422 and "time limit" in response.json()["error"]


def test_limits_cover_one_value(serve, corpus):
    client = serve(corpus, seconds=60, memory_mb=64)
    for verb, values in [
        ("query", {"sql": "select range(500_000_000)"}),
        ("top", {"where": "replace(repeat('x', 50_000), 'x', repeat('y', 50_000)) = doc_id"}),
    ]:
        response = client.get(f"/api/{verb}", params=values)
        assert response.status_code == 422 and "memory" in response.json()["error"]
    assert client.get("/api/query?sql=select len(range(5000)) as n").json()["rows"] == [{"n": 5000}]
    slow = "select levenshtein(repeat('x', 500_000), repeat('y', 500_000))"
    response = serve(corpus, seconds=0.3).get("/api/query", params={"sql": slow})
    assert response.status_code == 422 and "time limit" in response.json()["error"]


def cpu_of_children():
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


@pytest.mark.parametrize("path", ["/api/query", "/sql"])
def test_a_slow_query_stalls_no_other_and_ends_with_its_client(serve, corpus, path):
    client = serve(corpus, seconds=100)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(client.get, path, params={"sql": ENDLESS}, timeout=2)
        time.sleep(0.2)
        assert client.get("/api/top").json()["rows"]
        assert isinstance(slow.exception(), httpx.TimeoutException)
    for _ in range(50):
        before = cpu_of_children()
        time.sleep(0.3)
        if cpu_of_children() - before < 0.02:
            return
    pytest.fail("The query is still running.")


def test_the_command_prints_its_address(spawn, index):
    server = spawn("serve", index.path, "--port", "0", "--allow-writes", "--format", "json")
    address = json.loads(server.stdout.readline())["address"]
    with httpx.Client(follow_redirects=True, trust_env=False) as client:
        page = client.get(address)
    assert "token" not in str(page.url) and "Drop files here" in page.text
    missing = spawn("serve", index.path, "--port", "0")
    assert missing.wait() == 1 and "ingest" in missing.stderr.read()
