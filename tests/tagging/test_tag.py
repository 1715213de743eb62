import gzip
import json
import pickle
import random
import re

import pytest
import reference


def naive(words, phrases):
    """Best first, where a phrase ranks with the best inside it and then goes before it."""
    matches = []
    for rank, phrase in enumerate(phrases):
        best = min(r for r, other in enumerate(phrases) if f" {other} " in f" {phrase} ")
        n = len(phrase.split())
        starts = [i for i in range(len(words)) if words[i : i + n] == phrase.split()]
        matches += [(best, -n, rank, start) for start in starts]
    gaps, taken = [" "] * len(words), set()
    for _, n, _, start in sorted(matches):
        if taken.isdisjoint(span := range(start, start - n)):
            taken.update(span)
            gaps[start : span[-1]] = "_" * (len(span) - 1)
    return "".join(word + gap for word, gap in zip(words, gaps, strict=True)).strip()


@pytest.mark.parametrize("seed", range(5))
def test_overlaps_are_chosen_as_a_naive_greedy_would(built, seed):
    rng = random.Random(seed)
    drawn = (" ".join(rng.choices("abc", k=rng.randint(2, 4))) for _ in range(12))
    phrases = list(dict.fromkeys(drawn))
    lines = [rng.choices("abc", k=rng.randrange(30)) for _ in range(50)]
    found = built.tag(map(" ".join, lines), phrases=phrases)
    assert list(found) == [naive(words, phrases) for words in lines]


def test_only_the_gaps_in_phrases_change(built, rows):
    tagger = pickle.loads(pickle.dumps(built.tagger()))
    assert tagger("The New  York\nTimes; stock, market é stock market") == (
        "The New_York_Times; stock, market é stock_market"
    )
    for row, tagged in zip(rows, tagger.each(rows), strict=True):
        assert tagged | {"text": row["text"]} == row
        assert re.split(r"[\s_]+", tagged["text"]) == re.split(r"\s+", row["text"])
    frozen = built.tagger(phrases=["état civil", "a, b", "st louis", "US exports"], delimiter="·")
    assert frozen("L’état civil, a, b") == "L’état·civil, a, b"
    assert frozen("St. Louis sells us exports, US exports") == (
        "St.·Louis sells us exports, US·exports"
    )


def test_tag_search_and_kwic_find_a_phrase_in_the_same_texts(index):
    texts = [
        "IT staff of the WHO are in the US economy",
        "Tell us economy tips, as it staff do.",
        "L'énergie éolienne est là, et il est dans les vallées profondes.",
        'נשיא ארה"ב ביקר בעיר',
        "St. Louis has R&D spending and a C++ developer.",
    ]
    rows = [{"id": nth, "text": text} for nth, text in enumerate(texts)]
    index.add(rows, normalize="stem", language="en,fr")
    wanted = {"it staff": "01", "US economy": "0", "the us economy": "0", "c developer": ""}
    wanted |= {
        "énergie éolienne": "2",
        "vallées profondes": "2",
        'נשיא ארה"ב': "3",
        "st louis": "4",
    }
    with index:
        for phrase, holders in wanted.items():
            tagged = index.tagger(phrases=[phrase]).join(texts)
            assert "".join(str(nth) for nth, text in enumerate(tagged) if "_" in text) == holders
            for hits in (index.search(f'"{phrase}"'), index.kwic(phrase)):
                assert "".join(sorted(hits["doc_id"].to_pylist())) == holders


def test_lines_stay_lines_and_json_keeps_its_other_fields(built, cli, tmp_path):
    assert cli("tag", built.path, stdin="red\nwine\n\nred wine").stdout == "red\nwine\n\nred_wine"
    line = '{"n":1.10000000000000000001,"a":{"b":"red wine"},"text":"red wine"}\n'
    source = tmp_path / "in.jsonl"
    source.write_text(line + '{"text": null, "x": NaN}\n')
    first, second = cli("tag", built.path, source).stdout.splitlines()
    assert first == line.strip().replace('"text":"red wine', '"text":"red_wine')
    assert json.loads(second)["text"] is None
    assert '"b":"red_wine"' in cli("tag", built.path, source, "--text-field", "a.b").stdout
    assert "also being read" in cli("tag", built.path, source, "-o", source, code=2).stderr
    assert "line 2" in cli("tag", built.path, stdin=line + "{oops\n", code=1).stderr
    assert "--text-field" in cli("tag", built.path, stdin='{"body": "x"}\n', code=1).stderr


@pytest.mark.parametrize("suffix", ["txt", "csv", "tsv", "jsonl", "json", "parquet", "xlsx"])
def test_the_output_of_terms_is_a_frozen_list(built, cli, tmp_path, suffix):
    written = tmp_path / f"list.{suffix}"
    cli("terms", built.path, "--limit", 3, "-o", written)
    rows = built.terms(limit=3).to_pylist()
    best = [phrase for row in rows for phrase in (row["term"], *row.get("variants", ()))]
    assert built.tagger(phrases=written.rename(tmp_path / "any.name")).phrases == best


def test_a_plain_list_has_comments_and_hashtags(built, tmp_path):
    (tmp_path / "list").write_text("# Mine\nterm limits\n\n#metoo movement\n")
    assert built.tagger(phrases=tmp_path / "list").phrases == ["term limits", "#metoo movement"]


def test_nothing_is_joined_in_or_across_a_tag(built, cli):
    marked = (
        '<a title="é red wine"\n class="red wine">red@wine</a>, red <b>wine</b>, <!-- red wine -->'
        "x < red@wine > y, <script>red wine</script> &eacute;red wine, "
    )
    given, wanted = marked.replace("@", " "), marked.replace("@", "_")
    assert built.tag(given + "red&nbsp;wine") == wanted + "red_wine"
    assert cli("tag", built.path, stdin=given).stdout == wanted


def test_compressed_and_wide_files_keep_their_line_ends(built, cli, tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"red wine\r\nred wine"))
    (tmp_path / "b.txt").write_bytes("é red wine\n".encode("utf-16"))
    found = cli("tag", built.path, tmp_path / "a.gz", tmp_path / "b.txt").stdout_bytes
    assert found == "red_wine\r\nred_wine\né red_wine\n".encode()


def test_one_text_is_tagged_as_the_whole_list_would(index, rows, cli):
    index.add([*rows, "A heat pump. The heat pumps. " * 4])
    index.phrases(block=["stock market"], allow=["knock on wood"])
    tagger = index.tagger()
    for text in (row["text"] for row in rows[:4]):
        assert index.tag(text) == tagger(text)
    text = "Knock on wood: a heat pump, two heat pumps, the stock market"
    wanted = "Knock_on_wood: a heat_pump, two heat_pumps, the stock market"
    assert index.tag(text) == tagger(text) == cli("tag", index.path, stdin=text).stdout == wanted


def test_a_frozen_list_outlasts_changes(index, rows, tmp_path):
    index.add(rows)
    text = reference.text(random.Random(3), 200)
    before = index.tag(text)
    index.export("phrases", tmp_path / "phrases.txt")
    index.remove(where="true")
    assert index.tag(text, phrases=tmp_path / "phrases.txt") == before != index.tag(text)


def test_a_pipe_is_answered_line_by_line_without_holding_the_index(index, rows, spawn):
    index.add(rows)
    process = spawn("tag", index.path, stdin=-1)
    process.stdin.write("the stock market\n")
    process.stdin.flush()
    assert process.stdout.readline() == "the stock_market\n"
    index.wait = 0
    assert index.add(["more"]).added == 1
