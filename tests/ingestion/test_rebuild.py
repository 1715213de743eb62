"""A rebuild that runs a model."""

import os
from importlib.util import find_spec

import pytest

from collodb.ingestion import rebuild
from collodb.text import models

MODEL = "en_core_web_sm"
TAGGED = "select count(distinct doc) from _collodb.sentences where tags is not null"


@pytest.mark.skipif(
    not (find_spec(MODEL) or os.environ.get("COLLODB_TEST_ALL")), reason="needs a spaCy pipeline"
)
def test_annotation_resumes(index, monkeypatch):
    index.add([f"The council made decision number {n} today." for n in range(12)])
    complete, seen = models.complete, []

    def counted(analyses, texts, *rest):
        seen.append(texts.data)
        return complete(analyses, texts, *rest)

    def stop(done, total):
        if done >= 8:
            raise KeyboardInterrupt

    monkeypatch.setattr(rebuild, "ANNOTATED", 1)
    monkeypatch.setattr(models, "complete", counted)
    with pytest.raises(KeyboardInterrupt):
        index.rebuild(annotate=MODEL, threads=1, progress=stop)
    assert index.query(TAGGED)[0][0].as_py() == 0
    seen.clear()
    index.rebuild(annotate=MODEL, threads=1)
    assert len(seen) == 4 and list(index.path.parent.iterdir()) == [index.path]

    index.rebuild(normalize="lemma", language="en")
    assert len(seen) == 4 and index.query(TAGGED)[0][0].as_py() == 12
    assert index.query("select freq from unigrams where word = 'make'")[0][0].as_py() == 12
    assert not index.check()
    index.rebuild(annotate="none")
    assert index.query(TAGGED)[0][0].as_py() == 0
