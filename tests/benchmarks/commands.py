"""Every feature through the CLI, Python, SQL and HTTP, on State of the Union addresses.

Each is timed once, in seconds. The CLI's time is that of a whole process.
"""

import json
import logging
import shlex
from importlib.util import find_spec
from itertools import islice

import duckdb
from corpora import pieces, rows, write
from harness import COLLODB, Bench, fresh, row, run, timed
from serving import server

import collodb
from collodb.index.operations import operations
from collodb.web.arguments import command

SLOW = 5
"""What takes longer than this in Python is not repeated through the CLI and HTTP."""
PIPELINE = "en_core_web_sm"
NATIONAL = "national debt"
RECENT = "year >= 2015"
BEST = "order by llr desc limit 20"


def reads(doc_id, text):
    """Each feature's label, operation, arguments, and SQL for a plain client."""
    yield "info", "info", {}, None
    yield "fields", "fields", {}, None
    yield "documents", "documents", {}, "from documents order by commit desc, doc_id limit 20"
    yield "show", "show", {"ids": [doc_id]}, f"from texts where doc_id = '{doc_id}'"
    yield "top", "top", {}, f"from collocations where n = 2 {BEST}"
    yield "top -n 1", "top", {"n": 1}, "from unigrams order by freq desc limit 20"
    yield (
        "top -n 3 --measure pmi",
        "top",
        {"n": 3, "measure": "pmi", "min_freq": 5},
        "from collocations where n = 3 and freq >= 5 order by pmi desc limit 20",
    )
    yield "top --where", "top", {"where": RECENT}, None
    yield "top --by", "top", {"by": "year", "where": "year between 2018 and 2020"}, None
    yield "top --window", "top", {"window": 3, "min_freq": 20}, f"from pairs(3, 20) {BEST}"
    yield "score", "score", {"phrases": [NATIONAL]}, f"from lookup(['{NATIONAL}'])"
    sql = f"from scores where ngram = '{NATIONAL}'"
    yield "query on scores", "query", {"sql": sql}, sql
    yield "kwic", "kwic", {"phrase": "debt"}, "from kwic('debt') limit 20"
    yield "kwic of a pattern", "kwic", {"phrase": "cut|raise * tax*"}, None
    yield "kwic --sort example", "kwic", {"phrase": "debt", "sort": "example"}, None
    yield "collocates", "collocates", {"phrase": "debt"}, f"from collocates('debt') {BEST}"
    yield (
        "trend",
        "trend",
        {"phrases": [NATIONAL], "by": "year"},
        f"from trend('{NATIONAL}', metadata ->> 'year')",
    )
    yield (
        "compare",
        "compare",
        {"where": RECENT},
        f"from compare((metadata ->> 'year')::integer >= 2015) {BEST}",
    )
    yield "terms", "terms", {}, "from terms order by score desc limit 20"
    yield "terms --examples", "terms", {"examples": True}, None
    yield "terms -n 1", "terms", {"n": 1}, None
    yield (
        "keyphrases ID",
        "keyphrases",
        {"ids": [doc_id]},
        f"from document_terms where doc_id = '{doc_id}'",
    )
    yield "keyphrases --text", "keyphrases", {"text": text}, None
    yield "phrases", "phrases", {}, None
    yield "stopwords", "stopwords", {}, "from stopwords"
    yield "search", "search", {"query": NATIONAL}, None
    yield "search --where", "search", {"query": NATIONAL, "where": RECENT}, None
    yield "search --expand", "search", {"query": NATIONAL, "expand": True}, None
    yield "search --like", "search", {"like": doc_id}, None
    yield "suggest", "suggest", {"prefix": "national d"}, None


PARSED = [
    ("sketch", "sketch", {"word": "job"}, "from sketch('job')"),
    ("top --relation", "top", {"relation": "object"}, None),
    ("kwic of CQL", "kwic", {"phrase": '[lemma="make"] []{0,3} [pos="NOUN"]'}, None),
]


def report(label, *times):
    cells = ["–" if seconds is None else f"{seconds:.2f}" for seconds in times]
    row(f"`{label}`", *cells, *"–" * (4 - len(cells)))


class Commands(Bench):
    sections = ("tiny", "parsed", "ten", "hundred")

    def tiny(self):
        self.everything("Three addresses", self.latest())

    def parsed(self):
        """Only on the smallest corpus, as spaCy reads about ten thousand words a second."""
        if find_spec(PIPELINE):
            self.heading("Three addresses, parsed")
            report("ingest --annotate", self.ingest(self.latest(), "--annotate", PIPELINE).seconds)
            with server(self.db, "--time-limit", 0) as connect:
                self.read(PARSED, connect())

    def ten(self):
        self.everything("10M words", self.corpora.large(10, self.corpora.addresses()))

    def hundred(self):
        self.everything("100M words", self.corpora.large(100, self.corpora.addresses()))

    def latest(self):
        recent = [found for found in rows(self.corpora.addresses()) if found["year"] > 2010]
        return write(self.args.work / "sotu-tiny.jsonl", [recent[0], *recent[7:9]])

    def heading(self, title):
        print(f"\n{title}\n")
        row("feature", "CLI", "Python", "SQL", "HTTP")
        row(*["---"] * 5)

    def everything(self, title, corpus):
        self.heading(title)
        report("ingest", self.ingest(corpus).seconds)
        first = next(rows(corpus))
        text = " ".join(first["text"].split()[:200])
        with server(self.db, "--time-limit", 0, "--allow-writes") as connect:
            client = connect()
            self.read(list(reads(str(first["id"]), text)), client)
            self.change(text, client)
        self.upkeep()

    def read(self, features, client):
        index, known, times = collodb.Index(self.db), operations("http"), {}
        with index:
            index.keyphrases(text="Loading the code is no part of a call.")
            client.call("keyphrases", {"text": "Loading the code is no part of a call."})
            for label, verb, values, _ in features:
                times[label] = timed(known[verb].call, index, values)
        for label, verb, values, sql in features:
            words = shlex.split(command(known[verb], str(self.db), values))[1:]
            is_quick, plain = times[label] < SLOW, None
            if sql:
                with duckdb.connect(self.db, read_only=True) as connection:
                    plain = timed(lambda q: connection.execute(q).fetchall(), sql)
            outside = run(COLLODB, *words).seconds if is_quick else None
            served = timed(client.call, verb, values) if is_quick else None
            report(label, outside, times[label], plain, served)

    def change(self, text, client):
        work, index = self.args.work, collodb.Index(self.db)
        short = list(islice(pieces(rows(self.latest()), 100), 100))
        new = {
            way: [found | {"id": f"{way}/{nth}"} for nth, found in enumerate(short)]
            for way in ("cli", "python", "http")
        }
        ids = {way: [found["id"] for found in documents] for way, documents in new.items()}
        (note := work / "note.txt").write_text(text, "utf-8")
        (junk := work / "junk.txt").write_text("last year\n")
        (feed := work / "hundred.jsonl").write_text("\n".join(map(json.dumps, new["cli"])))
        for label, verb, words, inside, served in [
            ("tag", "tag", ["tag", note], {"text": text}, {"text": text}),
            (
                "ingest of 100 documents",
                "add",
                ["ingest", feed],
                {"documents": new["python"]},
                {"documents": new["http"]},
            ),
            (
                "remove of 100 documents",
                "remove",
                ["remove", *ids["cli"]],
                {"ids": ids["python"]},
                {"ids": ids["http"]},
            ),
            (
                "phrases --block",
                "phrases",
                ["phrases", "--block", junk],
                {"block": ["next year"]},
                {"block": ["this year"]},
            ),
        ]:
            report(
                label,
                run(COLLODB, words[0], self.db, *words[1:]).seconds,
                timed(operations("http")[verb].call, index, inside),
                None,
                timed(client.call, verb, served),
            )

    def upkeep(self):
        """These run the same code in Python, and the server does not offer them."""
        work = self.args.work
        copy = fresh(work / "copy.duckdb")
        for label, *words in [
            ("plot cloud", "plot", self.db, "cloud", "-o", work / "cloud.png"),
            ("export synonyms", "export", self.db, "synonyms", "--limit", 1000, "-o", work / "s"),
            ("backup", "backup", self.db, copy),
            ("merge", "merge", fresh(work / "merged.duckdb"), self.db),
            ("compact", "compact", self.db),
            ("check", "check", self.db),
            ("rebuild", "rebuild", self.db),
        ]:
            report(label, run(COLLODB, *words).seconds)
        for path in (copy, work / "merged.duckdb"):
            fresh(path)


if __name__ == "__main__":
    logging.disable()
    Commands().main()
