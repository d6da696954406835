"""Telling the user what a long fetch will take, before it starts."""

from patentsys.reporting import Reporter
from patentsys.sources.protocol import Source

LONG_SECONDS = 5.0
MANY_RECORDS = 2000


def announce(reporter: Reporter, source: Source, count: int, what: str, requests: int, gap: float) -> None:
    seconds = requests * gap
    if seconds >= LONG_SECONDS or count >= MANY_RECORDS:
        reporter.note(
            f"{source.name}: {count:,} {what} to fetch, in about {requests:,} requests and {duration(seconds)}. "
            "Ctrl-C loses nothing, and the same command resumes."
        )


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, seconds):.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"
