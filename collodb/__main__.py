"""`python -m collodb`."""

from collodb.cli import main

main()
