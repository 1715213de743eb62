import pytest

from collodb.index.operations import operations
from collodb.web import arguments

DOCUMENT = [{"id": "new", "text": "red wine"}]


def test_it_only_reads_unless_told(client, bearer):
    for method, address, body in [
        ("POST", "/api/documents", DOCUMENT),
        ("DELETE", "/api/documents?ids=d1", None),
        ("POST", "/api/remove", {"ids": ["d1"]}),
        ("POST", "/api/stopwords", {"add": ["wine"]}),
        ("POST", "/api/stopwords", {"language": "fr"}),
        ("POST", "/api/phrases", {"block": ["red wine"]}),
        ("POST", "/upload", None),
    ]:
        response = client.request(method, address, json=body, headers=bearer)
        assert response.status_code == 403 and "--allow-writes" in response.json()["error"]
    assert client.get("/api/stopwords").json()["commit"] == 1


def test_writes_need_the_token(serve, copy, bearer):
    client = serve(copy, writes=True)
    assert client.get("/api/top").status_code == 200
    for headers in ({}, {"authorization": "Bearer wrong"}, {"authorization": "Bearer é".encode()}):
        assert client.post("/api/documents", json=DOCUMENT, headers=headers).status_code == 401
    assert client.get("/api/remove?ids=d1", headers=bearer).status_code == 405
    assert client.get("/api/stopwords?reset=true", headers=bearer).status_code == 405
    assert client.get("/?token=wrong").status_code == 401
    token = bearer["authorization"].split()[1]
    opened = client.get(f"/rankings?n=3&token={token}")
    assert opened.headers["location"] == "/rankings?n=3"
    assert token not in opened.headers["set-cookie"]
    assert client.post("/api/documents", json=DOCUMENT).json()["added"] == 1


def test_a_server_that_others_can_reach_needs_the_token_to_read(serve, corpus, bearer):
    client = serve(corpus, names=["corpus.test"])
    client.headers["host"] = "corpus.test"
    for address in ("/", "/api/top", "/openapi.json", "/filters"):
        assert client.get(address).status_code == 401
        assert client.get(address, headers=bearer).status_code == 200
    assert client.get("/health").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.test"},
        {"host": "127.0.0.1.other.test"},
        {"origin": "http://other.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "script"},
    ],
)
def test_other_sites_are_refused(client, bearer, headers):
    for address in ("/", "/api/top"):
        assert client.get(address, headers=bearer | headers).status_code == 403


def test_a_link_from_another_site_opens(client):
    response = client.get(
        "/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    )
    assert response.status_code == 200
    policy = response.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_no_request_reaches_a_file(serve, copy, bearer, tmp_path):
    client = serve(copy, writes=True)
    client.headers.update(bearer)
    (private := tmp_path / "private.txt").write_text("marmalade")
    read = f"(select content from read_text('{private}'))"
    for verb, values in [
        ("query", {"sql": f"select {read}"}),
        ("query", {"sql": f"with a as (copy (select 1) to '{private}') from a"}),
        ("top", {"where": f"{read} > 'a'"}),
        ("compare", {"where": "true", "against": f"{read} > 'a'"}),
        ("trend", {"phrases": "wine", "by": read}),
        ("remove", {"where": f"{read} > 'a'"}),
        ("top", {"stopwords": str(private)}),
        ("stopwords", {"add": str(private)}),
        ("search", {"queries": str(private)}),
        ("tag", {"text": "a", "phrases": str(private)}),
        ("compare", {"reference": str(copy.path)}),
        ("terms", {"embed": str(tmp_path)}),
        ("add", {"documents": "a", "annotate": str(tmp_path)}),
        ("add", {"documents": "a", "root": str(tmp_path)}),
    ]:
        response = client.post(f"/api/{verb}", json=values)
        assert response.status_code in (400, 403) and "marmalade" not in response.text, values
    for name in ("../private.txt", "a/../../private.txt", "..\\private.txt"):
        assert client.post("/api/documents", params={"name": name}, content="x").status_code == 400
    assert private.read_text() == "marmalade"


def test_every_option_that_names_a_file_or_a_model_is_kept_from_requests():
    for operation in operations("http").values():
        for name, parameter in arguments.offered(operation).items():
            if parameter.option.metavar in ("FILE", "PATH", "MODEL", "URL", "ADDRESS", "OTHER"):
                assert parameter.is_path, (operation.name, name)
