"""Write the fixture of the current format. Run it for a format that is not yet released."""

import gzip
import json
import tempfile
from pathlib import Path

import collodb
from collodb.storage import schema

HERE = Path(__file__).parent


def main():
    rows = json.loads((HERE / "documents.json").read_text())
    tokens = [("Red", "ADJ"), ("wine", "NOUN"), (".", "PUNCT")]
    with tempfile.TemporaryDirectory() as folder:
        index = collodb.Index(Path(folder, "index.duckdb"))
        first = [{"id": name, "text": "table salt", "year": 2000} for name in ("d0", "d1")]
        index.add(first + rows[1:7], max_n=4, normalize="stem", language="en", root="/")
        index.add([rows[0] | {"text": [tokens] * 3}, *rows[7:]], replace=True)
        index.remove("d1")
        index.stopwords(add=["door"])
        packed = gzip.compress(index.path.read_bytes(), mtime=0)
    (HERE / f"{schema.revisions()[-1]}.duckdb.gz").write_bytes(packed)


if __name__ == "__main__":
    main()
