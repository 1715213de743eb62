import random
import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import pytest
from explore import naive

from collodb.errors import UsageError
from collodb.query import cql, matcher

# Each query beside a regular expression over tokens that are written <form lemma pos>.
ANY = "<[^>]*>"
QUERIES = {
    '[lemma="take"]': r"<\S+ take \w+>",
    '"plans?" [pos!="VERB"]': r"<plans? \S+ \w+><\S+ \S+ (?!VERB)\w+>",
    '[lemma="plan" & pos="VERB"] []{0,3} [word="vote.*"]': (
        rf"<\S+ plan VERB>(?:{ANY}){{0,3}}?<vote\S* \S+ \w+>"
    ),
    '"up" [] "on"': rf"<up \S+ \w+>{ANY}<on \S+ \w+>",
    '[pos="ADJ"]+ [tag="N.*" & !(lemma="plan" | word=="votes")]': (
        r"(?:<\S+ \S+ ADJ>)+<(?!votes )\S+ (?!plan )\S+ NOUN>"
    ),
    '("a" "NEW"? | "the") [pos="noun"] within s;': (
        r"(?:<a a DET>(?:<new new ADJ>)?|<the the DET>)<\S+ \S+ NOUN>"
    ),
    '[pos="NOUN"] [pos="PUNCT"]': r"<\S+ \S+ NOUN><\S+ \S+ PUNCT>",
    '[] [lemma="be"]': rf"{ANY}<\S+ be AUX>",
}


def hits(index, pattern):
    return int(index.kwic(pattern, limit=1).schema.metadata[b"hits"])


@pytest.mark.parametrize("query", QUERIES)
def test_cql_equals_the_oracle(parsed, query):
    index, sentences, _ = parsed["ud"]
    wanted = Counter()
    for doc, tokens, _ in sentences:
        line = "".join(f"<{t.form.lower()} {t.lemma} {t.pos}>" for t in tokens)
        for hit in re.findall(QUERIES[query], line):
            wanted[doc, " ".join(re.findall(r"<(\S+)", hit)).strip(".,; ")] += 1
    lines = index.kwic(query, limit=0).to_pylist()
    assert Counter((line["doc_id"], line["node"].lower()) for line in lines) == wanted != {}
    assert sum(index.trend(query, by="doc_id")["freq"].to_pylist()) == wanted.total()


def test_collocates_by_tag(parsed):
    index, sentences, _ = parsed["ud"]
    for where, last in ((None, "e"), ("doc_id < 'd06'", "d06")):
        chosen = [tokens for doc, tokens, _ in sentences if doc < last]
        verbs = Counter(t.form for tokens in chosen for t in tokens if t.pos == "VERB")
        near = Counter(
            after.form
            for tokens in chosen
            for t, after in pairwise(tokens)
            if t.pos == "PART" and after.pos == "VERB"
        )
        options = {"left": 1, "right": 1, "min_freq": 1, "all_words": True, "where": where}
        rows = index.collocates('[pos="PART"]', pos="VERB", **options).to_pylist()
        assert {r["word"]: (r["freq"], r["right_freq"]) for r in rows} == {
            word: (freq, verbs[word]) for word, freq in near.items()
        }


@pytest.mark.parametrize(
    ("pattern", "phrases"),
    [
        ("mark*", ["market"]),
        ("*ock market", ["stock market", "knock market"]),
        ("red|NEW *", ["red *", "new *"]),
        ("* *", ["* *"]),
    ],
)
def test_simple_patterns_agree_with_sql(changed, plain_sql, pattern, phrases):
    wanted = sum(naive.freq(changed.rows, phrase) for phrase in phrases)
    in_sql = plain_sql(changed.index, f"from kwic('{pattern}')")
    assert hits(changed.index, pattern) == len(in_sql) == wanted > 0


def test_what_is_listed_is_found(index, plain_sql):
    index.add([
        "L'énergie éolienne progresse. Un parc d'énergie éolienne et une énergie éolienne.",
        "The US economy grew, and they told us so. See #climate and the climate, or R&D.",
        "我们喜欢北京大学的图书馆。",
    ])  # fmt: skip
    wanted = {"énergie éolienne": 3, "l'énergie": 1, "parc énergie": 0, "énerg*": 3}
    wanted |= {"US": 1, "us": 2, "us economy": 1, "#climate": 1, "climate": 1, "R&D": 1}
    with index:
        for phrase, freq in wanted.items():
            sql = "from kwic('{}')".format(phrase.replace("'", "''"))
            assert (phrase, hits(index, phrase), len(plain_sql(index, sql))) == (phrase, freq, freq)
        others = {'"énergie"': 3, '"US"': 1, r'"\w+nne"': 3, "喜欢北京大学": 1, "grew, and": 1}
        assert {phrase: hits(index, phrase) for phrase in others} == others
        assert sum(index.score("énergie éolienne")["freq"].to_pylist()) == 3


def test_punctuation_and_capitals_in_cql(index, caplog):
    index.add(["They voted, then left. They voted twice."])
    with index:
        assert hits(index, '"voted" "," "then"') == hits(index, '"voted" [word!=","]') == 1
        assert hits(index, r'"left" "\."') == 1
        assert "is any mark" in caplog.text
        assert hits(index, '"[A-Z]hey"') == 2
        assert "ignores case" in caplog.text


def test_a_query_is_lemmatised_as_the_index_was(index, tmp_path, plain_sql):
    words = ["United/United States/States united/unite the/the states/state", "a/a state/state"]
    blocks = (
        "".join(
            "{}\t{}\t{}\tX\t_\t_\t0\troot\t_\t_\n".format(nth, *word.split("/"))
            for nth, word in enumerate(sentence.split(), 1)
        )
        for sentence in words
    )
    (tmp_path / "a.conllu").write_text("\n".join(blocks) + "\n")
    index.ingest(tmp_path / "a.conllu", normalize="lemma", language="en")
    for phrase, freq in {"United States": 1, "the states": 1, "state": 2}.items():
        assert hits(index, phrase) == len(plain_sql(index, f"from kwic('{phrase}')")) == freq
    assert hits(index, "uniting") == 1
    assert index.score("United States")["freq"].to_pylist() == [1]


@pytest.mark.parametrize(
    ("pattern", "place", "cause"),
    [
        ('[word="red"', 12, r"expected \], & or |"),
        ('"red" [colour="x"]', 8, "no colour"),
        ('take [pos="NOUN"]', 1, "expected a token"),
        ("[word=red]", 7, "between two quotes"),
        ('"a" [word="(b"]', 11, "no regular expression"),
        ('"a" []{3,1}', 7, "from fewer to more"),
        ('"a" []{,}', 7, "write a repeat"),
        ('("a"|"b"){0,30}', 10, "over 256 sequences"),
        ("(" * 30 + '"a"', 22, "nest 20 deep"),
        ('"a"{0}', 1, "no word at all"),
    ],
)
def test_errors_point_at_the_place(built, pattern, place, cause):
    with pytest.raises(UsageError, match=f"character {place}: .*{cause}") as caught:
        built.kwic(pattern)
    assert str(caught.value).endswith("\n  " + " " * (place - 1) + "^")


def test_limits(built, monkeypatch):
    monkeypatch.setattr(matcher, "MAX_WORK", 10_000)
    for pattern, remedy in {
        '[lemma="be"]': "--annotate MODEL",
        "a*b*c*d*e": "up to 3 times",
        "(red|new) wine": "leave out the brackets",
        "red|": "a word on each side",
        "x" * 3000: "2,000 characters",
        "[]{1,9}": "too general",
        "* " * 50: "too general",
    }.items():
        with pytest.raises(UsageError, match=remedy):
            built.kwic(pattern)


def test_no_pattern_crashes(parsed):
    pieces = [
        *"[]()|&!?*+\"'\\,;%c \0é",
        "[]",
        '"a"',
        '"(.*"',
        "word=",
        '[pos="ADJ"]',
        "{0,9}",
        "{2}",
    ]
    rng, valid = random.Random(5), []
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(20_000)]
    for text in texts:
        with suppress(UsageError):
            valid += [text] if cql.parse(text).branches else []
    assert len(valid) > 100
    with parsed["ud"].index as index:
        for text in sorted(valid, key=len)[-12:] + texts[:20]:
            with suppress(UsageError):
                index.kwic(text)


@pytest.mark.parametrize(
    ("pattern", "where", "cause"),
    [
        ("stock markte", None, "no word 'markte'. Did you mean 'market'?"),
        ('"stock" "x.*x"', None, "no word passes the test of token 2"),
        ("market", "false", "--where chose no text"),
        ("cancer " * 9, None, "never stand in this order"),
    ],
)
def test_an_empty_result_says_why(built, caplog, pattern, where, cause):
    assert not built.kwic(pattern, where=where)
    assert cause in caplog.text
