"""The methods that give index terms and search."""

from collodb.index.base import Base


class Retrieving(Base):
    pass
