"""`python -m collodb`."""

from collodb.cli import main

if __name__ == "__main__":
    main()
