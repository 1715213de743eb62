import time

import pytest

from collodb.errors import SourceError, UsageError
from collodb.sources.batch import ReadOptions
from collodb.sources.discovery import discover


@pytest.fixture
def find(tmp_path):
    for name in (
        *("docs/b.txt", "docs/a.MD", "docs/deep/feed.jsonl.1.gz", "docs/photo.png", "other/c.txt"),
        *("docs/.hidden.txt", "docs/.git/x.txt", "docs/~$a.docx", "docs/i.db", "docs/i.db.wal"),
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text("words")

    def find(*names, root="", **options):
        paths = [tmp_path / name for name in names]
        return discover(paths, tmp_path / root, tmp_path / "docs/i.db", ReadOptions(**options))

    return find


def sources(found):
    return [file.source for file in found.files]


def test_folder_passes_over_hidden_files_and_the_index(find):
    found = find("docs")
    assert sources(found) == ["docs/a.MD", "docs/b.txt", "docs/deep/feed.jsonl.1.gz"]
    assert found.passed_over == 1


def test_overlapping_paths_and_links_give_a_file_once(find, tmp_path):
    (tmp_path / "other/alias.txt").symlink_to("c.txt")
    (tmp_path / "other/loop").symlink_to(".")
    assert sources(find("other", "other/c.txt", "o*/*.txt", root="docs")) == ["../other/c.txt"]


@pytest.mark.parametrize(
    ("path", "source", "covered"),
    [
        ("docs", "docs/deep/gone.txt", True),
        ("docs", "docs2/gone.txt", False),
        ("docs", "docs/named-once.log", False),
        ("docs", "docs/.hidden.txt", False),
        ("", "stdin", False),
        ("", "../outside.txt", False),
        ("docs/*.txt", "docs/gone.txt", True),
        ("docs/*.txt", "docs/deep/gone.txt", False),
        ("**/*.txt", "docs/deep/gone.txt", True),
        ("d*", "data/gone.csv", True),
        ("docs/b.txt", "docs/b.txt", True),
        ("docs/b.txt", "docs/a.MD", False),
    ],
)
def test_covers(find, path, source, covered):
    assert find(path).covers(source) is covered


def test_only_settled_documents_have_a_stamp(find, monkeypatch):
    assert [file.stamp for file in find("docs").files] == [None] * 3
    later = time.time_ns() + 3 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    _, text, feed = find("docs").files
    assert text.stamp.startswith("5:")
    assert feed.stamp is None
    assert find("docs/b.txt", encoding="cp1252").files[0].stamp != text.stamp
    assert find("docs/b.txt", lines=True).files[0].stamp is None


@pytest.mark.parametrize(
    ("path", "message"),
    [("absent.txt", "no file or folder"), ("*.csv", "No file matches"), ("*/*.png", "--input-f")],
)
def test_nothing_to_read(find, path, message):
    with pytest.raises(SourceError, match=message):
        find(path)


def test_folder_without_a_readable_file(find, tmp_path):
    (tmp_path / "empty").mkdir()
    assert find("empty").empty
    (tmp_path / "empty/a.png").touch()
    with pytest.raises(SourceError, match="holds no file"):
        find("docs", "empty")


@pytest.mark.parametrize("options", [{"encoding": "klingon"}, {"input_format": "rtf"}])
def test_unknown_options(find, options):
    with pytest.raises(UsageError):
        find("docs", **options)


def test_gone_is_not_passed_over_or_out_of_reach(tmp_path):
    docs = tmp_path / "docs"
    for folder in (docs, tmp_path / "mount"):
        folder.mkdir()
    (docs / "a.txt").write_text("a")
    for name, target in [("share", "away"), ("empty", "mount"), ("link.txt", "away.txt")]:
        (docs / name).symlink_to(tmp_path / target)
    found = discover([docs, docs / "a.txt"], tmp_path, tmp_path / "i.duckdb", ReadOptions())
    names = ["a.txt", "b.txt", "sub/c.txt", "share/x/d.txt", "empty/e.txt", "link.txt", "../f.txt"]
    assert [name for name in names if found.is_gone(f"docs/{name}")] == ["b.txt", "sub/c.txt"]
    assert found.places("docs/a.txt") == [str(docs / "a.txt"), str(docs)]
