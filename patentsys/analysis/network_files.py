"""A network as a file for Pajek or Gephi."""

import re
from pathlib import Path
from xml.sax.saxutils import quoteattr

from patentsys.analysis.values import Trend

_CONTROLS = re.compile("[\x00-\x1f\ufffe\uffff]")


def write_network(trend: Trend, path: Path) -> None:
    """Citations point from the citing to the cited. Co-assignees' links have no direction."""
    write = _pajek if path.suffix.lower() == ".net" else _gexf
    places = {row.key: place for place, row in enumerate(trend.rows, 1)}
    nodes = [(places[row.key], _CONTROLS.sub(" ", str(row.key)), row.count) for row in trend.rows]
    links = [(places[link.source], places[link.target], link.count) for link in trend.links]
    path.write_bytes(write(nodes, links, trend.by != "network").encode())


def _pajek(nodes: list[tuple[int, str, int]], links: list[tuple[int, int, int]], directed: bool) -> str:
    """Pajek has no escape for a quote, and wants Windows line ends."""
    lines = [f"*Vertices {len(nodes)}"]
    lines += ['{} "{}"'.format(place, name.replace('"', "'").replace("\\", "/")) for place, name, _ in nodes]
    lines += ["*Arcs" if directed else "*Edges", *(" ".join(map(str, link)) for link in links)]
    return "\r\n".join([*lines, ""])


def _gexf(nodes: list[tuple[int, str, int]], links: list[tuple[int, int, int]], directed: bool) -> str:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">',
        f'<graph defaultedgetype="{"directed" if directed else "undirected"}">',
        '<attributes class="node"><attribute id="0" title="count" type="integer"/></attributes>',
        "<nodes>",
        *(
            f'<node id="{place}" label={quoteattr(name)}><attvalues><attvalue for="0" value="{n}"/></attvalues></node>'
            for place, name, n in nodes
        ),
        "</nodes><edges>",
        *(f'<edge id="{id}" source="{one}" target="{two}" weight="{n}"/>' for id, (one, two, n) in enumerate(links)),
        "</edges></graph></gexf>",
    ]
    return "\n".join([*lines, ""])
