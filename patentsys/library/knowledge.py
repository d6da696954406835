"""Query expansion and the thesauri behind it."""

from patentsys.library.base import Base


class Knowledge(Base):
    pass
