import gzip
import io
import tarfile
import zipfile

import pytest

from collodb.errors import SourceError
from collodb.sources import limits
from collodb.sources.batch import ReadOptions
from collodb.sources.discovery import discover


def packed(name, files):
    content = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, data in files.items():
                archive.writestr(member, data)
    else:
        mode = "w:" + name.partition(".tar")[2].lstrip(".")
        with tarfile.open(fileobj=content, mode=mode) as archive:
            for member, data in files.items():
                info = tarfile.TarInfo(member)
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return content.getvalue()


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.tar.xz"])
@pytest.mark.parametrize("size", [1, 1000])
def test_archive_is_a_folder(read, name, size):
    files = {
        "./z/é.txt": b"last",
        "rows.jsonl.gz": gzip.compress(b'{"id": 1, "text": "row"}\n'),
        "in.tar.gz": packed("in.tar.gz", {"b.zip": packed("b.zip", {"c.md": b"# deep"})}),
        "__MACOSX/a.txt": b"no",
        "../out.txt": b"out",
        "image.png": b"no",
    }
    got = read(name, packed(name, files), batch_size=size)
    assert got.ids == [f"{name}/in.tar.gz/b.zip/c.md", f"{name}/out.txt", "1", f"{name}/z/é.txt"]
    assert got.texts == ["deep", "out", "row", "last"]


@pytest.mark.parametrize("given", ["d", "d/a.zip", "d/*.zip"])
def test_member_goes_unless_the_archive_is_damaged(tmp_path, given):
    (tmp_path / "d").mkdir()
    content = packed("a.zip", {"a.txt": b"a"})
    for stored, is_gone in [(content, True), (content[:40], False)]:
        (tmp_path / "d/a.zip").write_bytes(stored)
        found = discover([tmp_path / given], tmp_path, tmp_path / "i.duckdb", ReadOptions())
        assert not found.is_gone("d/a.zip/a.txt")
        assert found.is_gone("d/a.zip/b.txt") == is_gone


def test_damaged_member_and_archive(read):
    content = packed("a.zip", {"a.txt": b"a" * 99, "b.txt": b"b"})
    got = read("a.zip", content[:36] + b"\xff\xff" + content[38:], skip_bad=True)
    assert (got.texts, len(got.bad)) == (["b"], 1)
    whole = packed("a.tar", {"a.txt": b"a" * 2000, "b.txt": b"b"})
    for name, cut in [("a.zip", content[:50]), ("a.tar", whole[:1000]), ("a.tar", whole[:2600])]:
        with pytest.raises(SourceError, match="cannot be read as an archive"):
            read(name, cut)


def test_limits(read, monkeypatch):
    content, name = b"a", "a.txt"
    for _ in range(4):
        content, name = packed("a.zip", {name: content}), "a.zip"
    with pytest.raises(SourceError, match="deeper than the limit of 3"):
        read(name, content)
    monkeypatch.setattr(limits, "MAX_DOCUMENT", 1 << 20)
    inner = packed("a.zip", {"a.txt": b"a" * 900_000})
    with pytest.raises(SourceError, match="decompresses"):
        read("b.zip", packed("b.zip", {f"{i}.zip": inner for i in range(9)}))


@pytest.mark.parametrize("unpacked", ["d", "d/a"])
def test_an_archive_beside_its_unpacked_files_doubles_nothing(tmp_path, unpacked):
    (tmp_path / unpacked / "sub").mkdir(parents=True)
    members = {"sub/x.txt": b"x", "y.txt": b"y"}
    (tmp_path / "d/a.tar.gz").write_bytes(packed("a.tar.gz", members))
    (tmp_path / unpacked / "sub/x.txt").write_text("x")
    (tmp_path / unpacked / "y.txt").write_text("z")
    found = discover([tmp_path / "d"], tmp_path, tmp_path / "i.duckdb", ReadOptions())
    kept = {"d/a.tar.gz/y.txt", f"{unpacked}/sub/x.txt", f"{unpacked}/y.txt"}
    assert {file.source for file in found.files} == kept
