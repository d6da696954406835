"""The front door: one method for each command. Each delegates, and loads what it needs when it is called."""

from patentsys.library.analysing import Analysing
from patentsys.library.browsing import Browsing
from patentsys.library.files import Files
from patentsys.library.knowledge import Knowledge
from patentsys.library.searching import Searching
from patentsys.library.upkeep import Upkeep
from patentsys.library.watching import Watching


class Library(Searching, Knowledge, Files, Analysing, Watching, Browsing, Upkeep):
    """A patent library in a home folder: `with Library(home) as library: library.query("solar cell")`."""
