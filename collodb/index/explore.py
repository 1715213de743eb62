"""The methods that explore a corpus."""

from collodb.index.base import Base


class Exploring(Base):
    pass
