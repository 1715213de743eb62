"""`--embed`: a sentence encoder favours the keyphrases closest to their document in meaning."""

from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from collodb.errors import UsageError, require
from collodb.storage.session import Session
from collodb.terms.passages import Passages

TOKENS = 256
"""How much of a document's beginning is encoded."""
_SENTENCES, _BATCH = 40, 32
_NETWORKS = ("onnx/model.onnx", "model.onnx")
Floats = NDArray[np.float32]


class Encoder:
    def __init__(self, model: str) -> None:
        runtime, tokenizers = require("onnxruntime", "embed"), require("tokenizers", "embed")
        folder = _folder(model)
        networks = [folder / name for name in _NETWORKS if (folder / name).is_file()]
        if not networks or not (folder / "tokenizer.json").is_file():
            raise UsageError(
                f"{model} is no ONNX sentence encoder: it needs tokenizer.json, and "
                f"{' or '.join(_NETWORKS)}. Try Xenova/all-MiniLM-L6-v2."
            )
        try:
            tokenizer = tokenizers.Tokenizer.from_file(folder / "tokenizer.json")
            tokenizer.truncation = tokenizers.Truncation(TOKENS)
            tokenizer.padding = tokenizers.Padding()
            self._tokenizer = tokenizer.compile()
            self._network = runtime.InferenceSession(
                networks[0], providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # neither library has a class for its errors
            raise UsageError(f"Cannot load the model {model}: {error}") from error

    def pool(self, limit: int | None) -> int | None:
        """How many of each document's best candidates are worth encoding."""
        return limit and max(30, 2 * limit)

    def reranked(
        self, session: Session, rows: pa.Table, batch: Passages, limit: int | None
    ) -> pa.Table:
        weighed = rows.append_column("closeness", pa.array(self.closeness(rows, batch)))
        return session.table("terms/rerank", weighed=weighed, limit=limit).cast(rows.schema)

    def closeness(self, rows: pa.Table, batch: Passages) -> Floats:
        """The cosine of each row's `term` and the beginning of its `doc`."""
        if not rows:
            return np.zeros(0, np.float32)
        leading = batch.sentences.filter(pc.field("sentence") < _SENTENCES)
        sentences = batch.fetch(leading.rename_columns({"doc_id": "doc"}))
        texts = sentences.group_by("doc", use_threads=False).aggregate([("text", "list")])
        documents = self._vectors(
            ["".join(own)[: 20 * TOKENS] for own in texts["text_list"].to_pylist()]
        )
        coded = rows["term"].combine_chunks().dictionary_encode()
        terms = self._vectors(coded.dictionary.to_pylist())
        own = pc.index_in(rows["doc"], texts["doc"].combine_chunks()).to_numpy()
        return np.asarray(np.einsum("ij,ij->i", terms[coded.indices.to_numpy()], documents[own]))

    def _vectors(self, texts: list[str]) -> Floats:
        """The mean of each text's token vectors, at unit length."""
        order = np.argsort([len(text) for text in texts], kind="stable")  # for little padding
        parts = []
        for start in range(0, len(texts), _BATCH):
            encoded = self._tokenizer.encode_batch(
                [texts[i] for i in order[start : start + _BATCH]]
            )
            ids = np.array([text.ids for text in encoded], np.int64)
            mask = np.array([text.attention_mask for text in encoded], np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": mask,
                "token_type_ids": np.zeros_like(ids),
            }
            wanted = {given.name: inputs[given.name] for given in self._network.get_inputs()}
            tokens = self._network.run(None, wanted)[0]
            parts.append(np.einsum("btd,bt->bd", tokens, mask.astype(np.float32)))
        vectors = np.concatenate(parts)[order.argsort()]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


@cache
def encoder(model: str) -> Encoder:
    return Encoder(model)


def _folder(model: str) -> Path:
    if (folder := Path(model).expanduser()).is_dir():
        return folder
    hub = require("huggingface_hub", "embed")
    try:
        return Path(hub.snapshot_download(model, allow_patterns=["tokenizer.json", *_NETWORKS]))
    except (OSError, ValueError) as error:
        raise UsageError(
            f"{model} is no folder, and cannot be fetched from the Hugging Face hub: "
            f"{str(error).splitlines()[0]}"
        ) from error
