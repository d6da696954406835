"""The library in a browser."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from patentsys.cli.options import with_library

if TYPE_CHECKING:
    from patentsys.cli.output import Output
    from patentsys.library import Library


@click.command("serve")
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="Any other address requires an access token.",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, metavar="N", help="0 takes any free port."
)
@click.option("--token", envvar="PATENTSYS_TOKEN", show_envvar=True, help="The access token. Default: a random one.")
@click.option("--open", "browse", is_flag=True, help="Open the first page in your browser.")
@with_library
def serve(library: Library, out: Output, host: str, port: int, token: str | None, browse: bool) -> None:
    """Search and chart in a browser. Nothing is sent to an office until you press a button that says so."""
    import webbrowser

    from patentsys.web.desk import Desk
    from patentsys.web.server import Server

    options = click.get_current_context().params
    with Desk(options["home"], offline=options["offline"], demo=options["demo"]) as desk:
        server = Server(desk, host, port, token)
        if out.format == "json":
            out.json({"url": server.url, "token": server.token})
        else:
            out.line(server.link)
        out.flush()
        out.note(f"Serving the library in {library.home}. Ctrl-C stops it.")
        if server.token:
            out.note("Whoever has that link can read and change the library. The connection is not encrypted.")
        if browse:
            webbrowser.open(server.link)
        server.run()
