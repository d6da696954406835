"""Trends and assignee names."""

from patentsys.library.base import Base


class Analysing(Base):
    pass
