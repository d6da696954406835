"""Looking after the library."""

from patentsys.library.base import Base


class Upkeep(Base):
    pass
