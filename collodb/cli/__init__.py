"""The command line: the only code that prints."""

import gc
import logging

from collodb.cli.app import app
from collodb.cli.messages import Notices
from collodb.index.startup import economise

__all__ = ["app", "main"]


def main() -> None:
    economise()
    logging.getLogger("collodb").addHandler(Notices())
    try:
        app()
    finally:
        gc.freeze()  # or Python would search every module for cycles on its way out
