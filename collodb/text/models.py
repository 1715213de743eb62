"""Lemmas, tags and parses from a spaCy pipeline, which runs in other processes.

The model sees one sentence at a time, so that a sentence's analysis depends on nothing else.
"""

import os
import re
import signal
import threading
import time
from concurrent.futures import BrokenExecutor
from functools import cache, partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collodb.errors import CollodbError, UsageError, require
from collodb.text import arrays
from collodb.text.arrays import Ints
from collodb.text.texts import Texts
from collodb.text.tokens import Tokens

_JOB = 14 << 10
"""Bytes that the model takes at once. Much more or less is slower."""
_LONGEST = 400
"""Tokens that the model sees together. It sees a longer sentence in parts."""
_COLUMNS = ["start", "end", "lemma", "tag", "relation", "head"]
_LAYOUT = re.compile(rb"(?:(?<=[a-z])-|\xc2\xad)\r?\n[ \t]*(?=[a-z])|\xc2\xad|(?<=\s)\s+")
"""What the model should not see: a word's break at a line's end, and runs of white space."""
_IDLE_SECONDS = 60

_one_at_a_time = threading.Lock()


def located(model: str) -> str:
    """A model's name, or its folder's absolute path, after checking that it is installed."""
    if find_spec("spacy") is None:
        require("spacy", "annotate")
    if model.isidentifier() and find_spec(model) and not Path(model, "config.cfg").is_file():
        return model
    if Path(model, "config.cfg").is_file():
        return str(Path(model).resolve())
    raise UsageError(
        f"There is no spaCy pipeline {model!r}. Install one, as with `python -m spacy download "
        f"{model if model.isidentifier() else 'en_core_web_sm'}`, or give the folder that holds "
        "its config.cfg."
    )


def complete(
    analyses: pa.Table | None, texts: Texts, tokens: Tokens, model: str, processes: int | None
) -> pa.Table | None:
    """The analyses, with the model's for each text that has none."""
    wanted = np.ones(len(texts.offsets) - 1, bool)
    tables = []
    if analyses:
        said = pc.binary_join_element_wise(*(analyses[name] for name in _COLUMNS[2:5]), "")
        wanted[analyses["text"].filter(pc.not_equal(said, "")).to_numpy()] = False
        tables.append(analyses.filter(~wanted[analyses["text"].to_numpy()]).select(_COLUMNS))

    starts, ends = _passages(tokens, wanted)
    cuts = np.flatnonzero(np.diff((ends - starts).cumsum() // _JOB, prepend=-1)).tolist()
    passages = [(a, texts.data[a:b]) for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
    if jobs := [passages[a:b] for a, b in pairwise([*cuts, len(passages)])]:
        run = map if processes == 0 else _pool(processes).map
        try:
            tables.extend(run(partial(_analyse, located(model)), jobs))
        except BrokenExecutor as error:
            raise CollodbError(
                "A process that ran the model has died, most likely for lack of memory. Run the "
                "command again with fewer --threads, and it will go on from its last commit."
            ) from error
    return pa.concat_tables(tables).sort_by([("start", "ascending")]) if tables else None


def _passages(tokens: Tokens, wanted: arrays.Flags) -> tuple[Ints, Ints]:
    """The bytes of each sentence of the wanted texts, or of each part of a very long one."""
    sizes = np.diff(tokens.offsets)
    nth = np.arange(tokens.offsets[-1]) - np.repeat(tokens.offsets[:-1], sizes)
    inner = np.flatnonzero((nth % _LONGEST == 0) & (nth > 0))
    edges = np.union1d(tokens.edges, tokens.spans(inner)[0])
    chosen = wanted[tokens.edges[tokens.first_sentences].searchsorted(edges[:-1], "right") - 1]
    starts = edges[:-1][chosen]
    # Only noise, such as base64, makes so few tokens so long.
    return starts, np.minimum(edges[1:][chosen], starts + _JOB)


def _pool(processes: int | None) -> Any:
    """Unlike the standard library's, loky's processes do not run the user's script again."""
    return require("loky", "annotate").get_reusable_executor(
        processes,
        timeout=_IDLE_SECONDS,
        initializer=_start_worker,
        initargs=(os.getpid(),),
        env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )


def _start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@cache
def _pipeline(model: str) -> Any:
    try:
        return require("spacy", "annotate").load(model, exclude=["ner"])
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise UsageError(f"Cannot load {model!r} as a spaCy pipeline: {error}") from None


def _analyse(model: str, passages: list[tuple[int, bytes]]) -> pa.Table:
    """One row for each of the model's tokens, from passages and the bytes at which they start."""
    shown, places = zip(*(_tidied(*passage) for passage in passages), strict=True)
    with _one_at_a_time:
        nlp = _pipeline(model)
        attributes = ["IDX", "LENGTH", "HEAD", "LEMMA", "POS", "TAG", "DEP"]
        arrays_of = [doc.to_array(attributes) for doc in nlp.pipe(shown, batch_size=len(shown))]
        rows = np.concatenate(arrays_of).reshape(-1, len(attributes))

        def named(codes: Any) -> pa.Array:
            distinct, which = np.unique(codes, return_inverse=True)
            return pa.array([nlp.vocab.strings[c] for c in distinct.tolist()], pa.string()).take(
                which
            )

        lemmas, tags = named(rows[:, 3]), named(np.where(rows[:, 4], rows[:, 4], rows[:, 5]))
        relations = pc.replace_substring(named(rows[:, 6]), "ROOT", "root")
    first, length, heads = rows[:, :3].astype(np.int64).T
    origins = arrays.offsets_of(np.array([len(text) for text in shown]))
    first = first + np.repeat(origins[:-1], [len(array) for array in arrays_of])
    starts, ends = np.concatenate(places, axis=1)
    columns = [starts[first], ends[first + length - 1], lemmas, tags, relations, heads]
    return pa.table(columns, _COLUMNS)


def _tidied(origin: int, passage: bytes) -> tuple[str, Ints]:
    """A passage on one line, and the bytes at which each of its characters starts and ends."""
    text = passage.decode(errors="ignore").rstrip()
    data = np.frombuffer(text.encode(), np.uint8)
    starts = np.flatnonzero(data.view(np.int8) >= -0x40)
    kept = np.ones(len(data), bool)
    kept[: len(data) - len(text.lstrip().encode())] = False
    for layout in _LAYOUT.finditer(data.data):
        kept[layout.start() : layout.end()] = False
    places = np.stack([starts, np.append(starts, len(data))[1:]])[:, kept[starts]]
    return re.sub(r"[^\S ]", " ", data[kept].tobytes().decode()), places + origin
