import pytest

from collodb.ingestion import job


@pytest.fixture(params=["one commit", "many commits"])
def batching(request, monkeypatch):
    if request.param == "many commits":
        monkeypatch.setattr("collodb.sources.rows.BATCH_DOCUMENTS", 2)
        monkeypatch.setattr(job, "PATIENCE", 1e-9)
