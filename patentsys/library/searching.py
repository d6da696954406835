"""Finding, reading and judging documents."""

from patentsys.library.base import Base


class Searching(Base):
    pass
