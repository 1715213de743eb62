import json
import signal
import subprocess
import sys

import pytest
import reference
from typer.testing import CliRunner

import collodb
from collodb.cli import app

# A job that a shell starts in the background ignores Ctrl-C, which some tests press.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def index(tmp_path):
    """An index that does not exist yet."""
    return collodb.Index(tmp_path / "index.duckdb")


@pytest.fixture(scope="session")
def rows():
    return reference.corpus(seed=1)


@pytest.fixture(scope="session")
def built(tmp_path_factory, rows):
    """An index of `rows`, for tests that only read."""
    made = collodb.Index(tmp_path_factory.mktemp("built") / "index.duckdb")
    made.add(rows)
    return made


@pytest.fixture
def write_jsonl(tmp_path):
    def write(name, documents):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(document) + "\n" for document in documents))
        return path

    return write


@pytest.fixture
def cli():
    """Run a command in this process."""

    def run(*words, code=0, stdin=None):
        result = CliRunner().invoke(app, list(map(str, words)), stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def spawn():
    """Start a command as a process of its own."""
    started = []

    def start(*words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", "collodb", *map(str, words)]
        started.append(subprocess.Popen(command, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
