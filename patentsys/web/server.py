"""Listens on an address and serves the app."""

import errno
import logging
import secrets
import socket
from urllib.parse import urlencode

import waitress

from patentsys.errors import PatentsysError, UsageError
from patentsys.web.app import create_app
from patentsys.web.desk import Desk
from patentsys.web.guards import LOCAL_HOSTS

_SHORTEST_TOKEN = 16


class Server:
    """Listening from the moment it is made. Any host but this machine's own names gets a token, given or drawn."""

    def __init__(self, desk: Desk, host: str, port: int, token: str | None = None) -> None:
        if token is not None and len(token) < _SHORTEST_TOKEN:
            raise UsageError(f"An access token needs at least {_SHORTEST_TOKEN} characters, or it can be guessed.")
        self.token = token or (None if host in LOCAL_HOSTS else secrets.token_urlsafe(24))
        listener = _listen(host, port)
        name = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"http://{name}:{listener.getsockname()[1]}/"
        self.link = self.url + (f"?{urlencode({'token': self.token})}" if self.token else "")
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a request that waits its turn is no news
        self._waitress = waitress.create_server(
            create_app(desk, self.token), sockets=[listener], threads=6, ident="patentsys", max_request_body_size=2**20
        )

    def run(self) -> None:
        """Serve until Ctrl-C."""
        self._waitress.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise PatentsysError(
                f"Port {port} on {host} is in use, perhaps by another 'patentsys serve'. "
                "Choose another with --port, or --port 0 for any free one."
            ) from None
        raise PatentsysError(f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}") from None
