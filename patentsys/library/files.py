"""Files in, files out, and SQL."""

from patentsys.library.base import Base


class Files(Base):
    pass
