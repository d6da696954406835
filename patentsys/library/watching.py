"""Keeping the library current."""

from patentsys.library.base import Base


class Watching(Base):
    pass
