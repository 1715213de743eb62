from itertools import combinations
from xml.etree import ElementTree

import pytest
from explore import naive

from collodb.errors import CollodbError, UsageError
from collodb.plot import fonts

KINDS = [["cloud"], ["bars"], ["network", "market"], ["offsets", "cure", "cancer"]]
KINDS += [["trend", "red wine", "market", "--by", field] for field in ("year", "country")]


def labels(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def assert_readable(figure):
    boxes = [text.get_window_extent() for text in [*figure.axes[0].texts, *figure.texts]]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.parametrize("words", KINDS)
def test_command_writes_a_picture(cli, built, tmp_path, words):
    cli("plot", built.path, *words, "--output", tmp_path / "p.png")
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_cloud_shows_the_ranking(changed):
    figure = changed.index.plot("cloud", min_freq=1)
    assert labels(figure) == changed.index.top(min_freq=1, limit=60)["ngram"].to_pylist()
    sizes = [text.get_fontsize() for text in figure.axes[0].texts]
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > 2 * sizes[-1]
    assert_readable(figure)


def test_network_shows_the_collocates(changed):
    figure = changed.index.plot("network", "market", limit=3)
    assert labels(figure)[:4] == [
        "market",
        *changed.index.collocates("market")["word"].to_pylist()[:3],
    ]
    assert len(labels(figure)) > 4
    assert_readable(figure)


def test_charts_show_the_numbers(corpus):
    index, rows, where = corpus
    bars = index.plot("bars", measure="pmi", where=where).axes[0].patches
    assert [bar.get_width() for bar in bars] == index.top(measure="pmi", where=where)[
        "pmi"
    ].to_pylist()
    (line,) = index.plot("trend", "door", by="year", measure="freq", where=where).axes[0].lines
    assert list(line.get_ydata()) == [
        naive.freq([row for row in rows if row["year"] == year], "door")
        for year in line.get_xdata()
    ]
    seen = [offset for _, offset in naive.neighbours(rows, "new", 5, 5)["times"]]
    bars = index.plot("offsets", "new times", where=where).axes[0].patches
    assert [bar.get_height() for bar in bars] == [seen.count(d) for d in range(-5, 6) if d]


def test_text_stays_text(index, tmp_path):
    odd = r"$\frac$ <b> & _x"
    index.add([{"text": "red wine", "kind": odd + "\x0b\uffff"}])
    options = {"title": odd + "!\x01", "where": "kind != '\x02'", "output": tmp_path / "p.svg"}
    index.plot("trend", "red", by="kind", **options)
    shown = set(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    assert {odd, odd + "!", "where kind != ' '", "kind"} <= shown


def test_rankings_by_period_dpi_and_grey(built, tmp_path):
    rows = built.collocates("market", by="country", limit=8).to_pylist()
    figure = built.plot("bars", "market", by="country", dpi=50, output=tmp_path / "p.png")
    assert [
        (axes.get_title("left"), label.get_text())
        for axes in figure.axes
        for label in axes.get_yticklabels()
    ] == [(row["country"], row["word"]) for row in rows]
    assert int.from_bytes((tmp_path / "p.png").read_bytes()[16:20]) == figure.get_figwidth() * 50
    lines = built.plot("trend", "red", "big", "old", by="year").axes[0].lines
    assert len({line.get_linestyle() for line in lines}) == 3


def test_a_script_without_a_font_is_named(index, caplog, monkeypatch, recwarn):
    only = {fonts.DEFAULT: fonts._installed()[fonts.DEFAULT]}
    monkeypatch.setattr(fonts, "_installed", lambda: only)
    index.add(["société générale. " * 3, "北京 烤鸭。" * 3])
    index.plot("bars", word="société")
    assert not caplog.text
    index.plot("cloud")
    assert "No installed font covers CJK" in caplog.text and "--font" in caplog.text
    assert not [warning for warning in recwarn if "Glyph" in str(warning.message)]


@pytest.mark.parametrize(
    ("words", "options", "remedy"),
    [
        (["pie"], {}, "must be one of"),
        (["network"], {}, "one word or phrase"),
        (["offsets", "door"], {}, "two words"),
        (["trend", "door"], {}, "--by"),
        (["cloud"], {"output": "cloud.txt"}, r"\.png"),
        (["cloud"], {"limit": 5000}, "--limit"),
        (["cloud"], {"font": "No Such Font"}, "neither an installed font"),
    ],
)
def test_bad_options(built, words, options, remedy):
    with pytest.raises(UsageError, match=remedy):
        built.plot(*words, **options)


def test_nothing_to_draw_and_nowhere_to_draw_it(built, tmp_path):
    with pytest.raises(CollodbError, match="nothing to draw"):
        built.plot("network", "unseen", output=tmp_path / "p.png")
    assert not (tmp_path / "p.png").exists()
    (tmp_path / "link.png").symlink_to(built.path)
    with pytest.raises(UsageError, match="the index itself"):
        built.plot("cloud", output=tmp_path / "link.png")
