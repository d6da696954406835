"""How long work tells its caller what is going on."""


class Reporter:
    """Logs notes and ignores progress. The CLI and the web server show both. May be called from any thread."""

    def note(self, message: str) -> None:
        """One line that the user should see, such as a host being contacted."""
        import logging

        logging.getLogger("patentsys").warning(message)

    def progress(self, task: str, done: int, total: int | None) -> None:
        """The named task has got this far. It is over when `done` reaches `total`."""
