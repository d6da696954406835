"""The user's own knowledge: thesauri and class titles, compiled into the home folder."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import DatabaseError
from typing import get_args

from patentsys.errors import PatentsysError, UsageError
from patentsys.query.tables import Kind, new_table, open_table, shipped_table, table_name, user_table, user_tables
from patentsys.records import class_code

_TITLE_LISTS = (".txt", ".tsv", ".zip", ".parquet")
_ORIGINS = ("thesaurus", "wordnet", "dbpedia", "library", "spelling")  # a term's origin has to name one thing
_COUNTS = {"thesaurus": "SELECT count(DISTINCT concept) FROM labels", "classes": "SELECT count(*) FROM titles"}


@dataclass(frozen=True)
class Knowledge:
    name: str
    kind: Kind
    entries: int | None  # concepts or classes; None if the file is damaged
    shipped: bool = False


def add_knowledge(home: Path, path: Path, name: str | None = None) -> Knowledge:
    """Compile a file, or a folder of files. What had that name before is replaced, once the new one is whole."""
    from patentsys.query.rdf import FORMATS, compile_thesaurus, rdf_format

    if not path.exists():
        raise UsageError(f"There is no file {path}.")
    name = _default_name(path) if name is None else name
    if not re.fullmatch(r"\w[\w.-]{0,59}", name) or name.lower() in _ORIGINS:
        raise UsageError(f"A name is letters, digits and hyphens, and none of {', '.join(_ORIGINS)}. '{name}' is not.")
    files = sorted(file for file in path.glob("[!.]*") if file.is_file()) if path.is_dir() else [path]
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    kind: Kind
    if thesauri := [file for file in files if rdf_format(file)]:
        kind = "thesaurus"
        compile_thesaurus(thesauri, user_table(home, name, kind))
    elif lists := [file for file in files if file.suffix.lower() in _TITLE_LISTS]:
        kind = "classes"
        _compile_titles(lists, user_table(home, name, kind))
    else:
        raise UsageError(
            f"{path} is neither RDF ({' '.join(FORMATS)}, plain or .gz .bz2 .xz) "
            f"nor a CPC title list ({' '.join(_TITLE_LISTS)})."
        )
    return _described(user_table(home, name, kind), kind)


def list_knowledge(home: Path) -> list[Knowledge]:
    shipped = _described(shipped_table("thesaurus"), "thesaurus", shipped=True)
    return [*(_described(path, kind) for kind in get_args(Kind) for path in user_tables(home, kind)), shipped]


def remove_knowledge(home: Path, name: str) -> None:
    held = [path for kind in get_args(Kind) for path in user_tables(home, kind)]
    if name not in map(table_name, held):
        names = ", ".join(map(table_name, held)) or "nothing"
        raise UsageError(f"'{name}' is not something that you added. You have added: {names}.")
    for path in held:
        if table_name(path) == name:
            path.unlink()


def _default_name(path: Path) -> str:
    path = path.resolve()
    stem = Path(path.stem).stem if path.suffix.lower() in (".gz", ".bz2", ".xz") else path.stem
    name = re.sub(r"[^\w.]+", "-", stem).strip("-.")[:50] or "unnamed"
    return f"my-{name}" if name.lower() in _ORIGINS else name


def _described(path: Path, kind: Kind, *, shipped: bool = False) -> Knowledge:
    try:
        with closing(open_table(path)) as table:
            entries = table.execute(_COUNTS[kind]).fetchone()[0]
    except DatabaseError:
        entries = None
    return Knowledge(table_name(path), kind, entries, shipped)


def _compile_titles(files: list[Path], target: Path) -> None:
    import duckdb

    titles: dict[str, str] = {}
    for file in files:
        try:
            titles |= {code: title for written, title in _titles(file) if title and (code := class_code(written))}
        except (UnicodeDecodeError, zipfile.BadZipFile, duckdb.Error) as error:
            raise PatentsysError(f"Cannot read {file} as a CPC title list: {error}") from error
    if not titles:
        raise PatentsysError(
            f"{files[0]} has no class titles. A title list is UTF-8 text with a code, a tab and a title on each line."
        )
    with new_table(target, "CREATE TABLE titles (code TEXT PRIMARY KEY, title TEXT) WITHOUT ROWID") as table:
        table.executemany("INSERT INTO titles VALUES (?, ?)", sorted(titles.items()))


def _titles(file: Path) -> Iterator[tuple[str, str]]:
    if file.suffix.lower() == ".parquet":
        import duckdb

        with duckdb.connect() as db:
            literal = re.sub(r"[*?[]", r"[\g<0>]", str(file.absolute()))  # DuckDB reads a path as a pattern
            query = "SELECT code::VARCHAR, title::VARCHAR FROM read_parquet(?) WHERE code IS NOT NULL"
            yield from db.execute(query, [literal]).fetchall()
    elif file.suffix.lower() == ".zip":
        with zipfile.ZipFile(file) as archive:
            for name in archive.namelist():
                if name.lower().endswith((".txt", ".tsv")) and not name.startswith("__MACOSX/"):
                    yield from _lines(archive.read(name))
    else:
        yield from _lines(file.read_bytes())


def _lines(data: bytes) -> Iterator[tuple[str, str]]:
    """The official list has the level between code and title; its older issues have only those two."""
    for line in io.StringIO(data.decode("utf-8-sig"), newline=None):
        code, *rest = line.rstrip().split("\t")
        if rest:
            yield code, rest[-1].strip()
