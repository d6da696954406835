"""Reads SKOS thesauri and DBpedia triples into a table of labels. Nothing that a file points to is fetched."""

import bz2
import gzip
import json
import lzma
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from rdflib import RDFS, SKOS, Graph, Literal, URIRef
from rdflib.plugins.stores.memory import Memory
from rdflib.term import Node

from patentsys.errors import PatentsysError
from patentsys.query.concepts import text_key
from patentsys.query.lexicon import write_thesaurus
from patentsys.query.redirects import page_name
from patentsys.records import class_code

FORMATS = {
    **{".ttl": "turtle", ".n3": "turtle", ".nt": "turtle", ".trig": "trig", ".nq": "nquads"},
    **{".rdf": "xml", ".xml": "xml", ".owl": "xml", ".skos": "xml", ".jsonld": "json-ld", ".json": "json-ld"},
}
_OPENERS: dict[str, Callable[..., IO[bytes] | gzip.GzipFile]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_REDIRECTS = URIRef("http://dbpedia.org/ontology/wikiPageRedirects")
_WANTED = {SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel, SKOS.notation, RDFS.label, _REDIRECTS}

Labels = list[tuple[str, str]]  # each with its role


class _Facts(Memory):
    """Keeps only what is wanted, in the order of the file. A full graph of a dump would not fit in memory."""

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[Node, dict[Node, list[Node]]] = {predicate: defaultdict(list) for predicate in _WANTED}

    def add(self, triple: tuple[Node, Node, Node], context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        if predicate in self.values:
            self.values[predicate][subject].append(value)

    def labels(self, subject: Node, predicate: Node, role: str) -> Labels:
        """Labels in other languages lead to the English ones, and are not added themselves."""
        return [
            (" ".join(value.split()), role if (value.language or "en").lower().split("-")[0] == "en" else "foreign")
            for value in self.values[predicate].get(subject, [])
            if isinstance(value, Literal) and text_key(value)
        ]

    def name(self, page: Node) -> str:
        english = [label for label, role in self.labels(page, RDFS.label, "page") if role == "page"]
        return english[0] if english else page_name(str(page))


def compile_thesaurus(sources: Iterable[Path], target: Path) -> None:
    facts = _Facts()
    for source in sources:
        _read(source, facts)
    concepts = [*_skos_concepts(facts), *_pages(facts)]
    if not concepts:
        raise PatentsysError(
            "The file has no synonyms. They are read from skos:prefLabel and skos:altLabel, "
            "or from dbo:wikiPageRedirects and rdfs:label."
        )
    rows = [(number, place, *label) for number, labels in enumerate(concepts) for place, label in enumerate(labels)]
    write_thesaurus(rows, target)


def rdf_format(path: Path) -> str | None:
    plain = path.with_suffix("") if path.suffix.lower() in _OPENERS else path
    return FORMATS.get(plain.suffix.lower())


def _read(path: Path, facts: _Facts) -> None:
    format = rdf_format(path)
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            data = stream.read()
        if format == "json-ld":
            json.loads(data, object_hook=_refuse_remote)
        text = data if format == "xml" else data.decode("utf-8-sig")
        Graph(store=facts).parse(data=text, format=format, publicID="urn:patentsys:file/")
    except Exception as error:  # rdflib's parsers raise anything, down to AssertionError and IndexError
        reason = " ".join(str(error).split())[:300]
        raise PatentsysError(f"Cannot read {path} as RDF ({format}): {reason}") from error


def _refuse_remote(node: dict[str, Any]) -> dict[str, Any]:
    def names_address(context: Any) -> bool:
        return any(map(names_address, context)) if isinstance(context, list) else isinstance(context, str)

    if "@import" in node or names_address(node.get("@context")):
        raise ValueError("its @context is in another file, and none is fetched. Put the context in the file itself.")
    return node


def _skos_concepts(facts: _Facts) -> Iterator[Labels]:
    roles = {SKOS.prefLabel: "synonym", SKOS.altLabel: "synonym", SKOS.hiddenLabel: "hidden"}
    for subject in dict.fromkeys([*facts.values[SKOS.prefLabel], *facts.values[SKOS.altLabel]]):
        labels = [label for predicate, role in roles.items() for label in facts.labels(subject, predicate, role)]
        codes = [class_code(str(notation)) or "" for notation in facts.values[SKOS.notation].get(subject, [])]
        if labels and not str(subject).startswith("http://dbpedia.org/resource/Category:"):
            yield [*dict.fromkeys(labels), *((code, "class") for code in codes if len(code) >= 4)]


def _pages(facts: _Facts) -> Iterator[Labels]:
    redirects = facts.values[_REDIRECTS]
    aliases = defaultdict(list)
    for alias, pages in redirects.items():
        aliases[pages[0]].append((facts.name(alias), "redirect"))
    for page in dict.fromkeys([*aliases, *facts.values[RDFS.label]]):
        foreign = [label for label in facts.labels(page, RDFS.label, "page") if label[1] == "foreign"]
        if page in aliases or foreign:
            yield [(facts.name(page), "page"), *aliases.get(page, []), *foreign]
