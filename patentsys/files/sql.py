"""The user's own SQL, which can read the library and do nothing else."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import duckdb

from patentsys.errors import PatentsysError, UsageError
from patentsys.store.database import literal
from patentsys.workspace import Workspace

_VIEWS = "The views are documents, families, assignees, inventors, classes and citations."
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,  # or a table's name could mean one of our variables
    "temp_directory": "",
}


@dataclass(frozen=True)
class Answer:
    columns: list[str]  # a repeated name is numbered
    rows: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        """The rows by column name. A number too long for JSON's readers is text."""
        rows = ([str(cell) if type(cell) is int and abs(cell) >> 63 else cell for cell in row] for row in self.rows)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]


def run(workspace: Workspace, statement: str) -> Answer:
    # The bars go on a database of its own, since settings would bind every connection that this process has open.
    with workspace.store.read(), closing(duckdb.connect(config=_CONFIG)) as db:
        path = literal(workspace.store.path)
        db.execute(
            f"""ATTACH {path} AS library (READ_ONLY); USE library; SET enable_progress_bar = false;
                SET enable_external_access = false; SET lock_configuration = true"""
        )
        try:
            _check(db, statement)
            # DuckDB may never look for a Ctrl-C while it works, so this thread only waits.
            with ThreadPoolExecutor(1) as thread:
                try:
                    return thread.submit(lambda: _answer(db.sql(statement))).result()
                finally:
                    db.interrupt()
        except duckdb.PermissionException:
            raise UsageError(
                "sql reads the library alone, and no other file or address. To write, use export."
            ) from None
        except duckdb.CatalogException as error:
            raise UsageError(f"{error}\n{_VIEWS}") from None
        except (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError) as error:
            raise UsageError(str(error)) from None
        except duckdb.Error as error:
            raise PatentsysError(str(error)) from None


def _check(db: duckdb.DuckDBPyConnection, statement: str) -> None:
    kinds = [found.type for found in db.extract_statements(statement)]
    if len(kinds) != 1:
        raise UsageError(f"Give one SQL statement, not {len(kinds)}. {_VIEWS}")
    if kinds[0].name not in ("SELECT", "EXPLAIN", "MULTI"):  # the last is a PIVOT
        raise UsageError(f"sql is read-only: it runs SELECT, not {kinds[0].name}.")


def _answer(relation: duckdb.DuckDBPyRelation) -> Answer:
    names: list[str] = []
    for name in relation.columns:
        names.append(next(new for new in chain([name], (f"{name}_{n}" for n in count(1))) if new not in names))
    # Python's own numbers, so that JSON has numbers; and no time with a zone, which needs a library we do without.
    casts = [
        "::DOUBLE" if kind.id == "decimal" else "::VARCHAR" if "TIME ZONE" in str(kind) else ""
        for kind in relation.types
    ]
    if any(casts):
        relation = relation.project(", ".join(f"#{place}{cast}" for place, cast in enumerate(casts, 1)))
    return Answer(names, relation.fetchall())
