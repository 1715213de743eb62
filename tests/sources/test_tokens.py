"""Formats that bring their own tokens."""

import io
import sys

import pytest

from collodb.errors import SourceError
from collodb.sources.batch import ReadOptions, Token
from collodb.sources.streams import read_stdin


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


def tabbed(text):
    """Lines are parted by slashes, and the cells of a token by spaces."""
    lines = (line.strip() for line in text.split(" / "))
    return "".join((x if x.startswith(("<", "# ")) else x.replace(" ", "\t")) + "\n" for x in lines)


def test_heads_count_tokens_as_written(read):
    content = tabbed(
        "# global.columns = FORM ID HEAD DEPREL / prix 1 0 root / du 2-3 _ _ / de 2 4 case"
        " / le 3 4 det / vin 4 1 nmod / rouge 5 4 amod"
    )
    [[sentence]] = read("a.conllup", content).texts
    assert [(t.form, t.head, t.relation) for t in sentence] == [
        *(("prix", 0, "root"), ("du", 3, "case"), ("vin", 1, "nmod"), ("rouge", 3, "amod"))
    ]


@pytest.mark.parametrize(
    "tokens",
    [
        "Wines NNS wine / aged VBD age / <g/> / &amp; CC &amp;",
        "Wines wine-n NNS / aged age-v VBD / <g/> / &amp; &amp;-x CC",
        "<!-- #vrt positional-attributes: word ref pos lemma --> / "
        "Wines 1 NNS wine / aged 2 VBD age / <g/> / &amp; 3 CC &amp;",
    ],
)
def test_vertical(read, tokens):
    content = tabbed(
        f"""<corpus> / <doc id="a" by="A &amp; B"> / <text year='2020'> / <s> / {tokens} / </s>"""
        " / <s> / < / </s> / </text> / </doc> / <doc> / b / </doc> / </corpus>"
    )
    got = read("a.vert", content)
    first = [
        Token("Wines", "wine", "NNS"),
        Token("aged", "age", "VBD", False),
        Token("&", "&", "CC"),
    ]
    assert got.texts == [[first, [Token("<")]], [[Token("b")]]]
    assert (got.ids, got.metadata) == (["a", None], [{"by": "A & B", "year": "2020"}, {}])


@pytest.mark.parametrize(
    "content", [conllu("1 a a X"), conllu("# text = a", "1 a a X"), tabbed("<text> / <s> / a X a")]
)
def test_tokens_on_stdin_are_no_prose(gather, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert gather(read_stdin(ReadOptions())).texts == [[[Token("a", "a", "X")]]]


def test_vertical_columns_between_spaces_are_refused(read):
    with pytest.raises(SourceError, match="tabs"):
        read("a.vert", "<s>\nThe DT the\nmarket NN market\n</s>\n")
