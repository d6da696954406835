"""Gives documents their vectors: all of them on request, and from then on each new or changed one."""

import os
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from patentsys.errors import PatentsysError, UsageError
from patentsys.search.gists import Floats
from patentsys.search.model import Model, from_folder, from_hub, is_installed
from patentsys.search.vectors import State, Vectors
from patentsys.store.database import AMONG
from patentsys.store.gist import digest, summary
from patentsys.workspace import Workspace

EXTRA = "the semantic extra: in a clone, pip install '.[semantic]'"
_SCAN = 20_000
_JOB, _CLUSTER_JOB = 200, 1000  # each job carries the model, which must be worth its journey
_TEXTS = "SELECT id, title, abstract, claims[:1] FROM patents"


@dataclass(frozen=True)
class Embedded:
    documents: int  # those with any text
    embedded: int  # how many of them got their vector in this run


def embed(workspace: Workspace, *, model: str | os.PathLike[str] | None = None, cluster: str | None = None) -> Embedded:
    if not is_installed():
        raise UsageError(f"embed needs {EXTRA}")
    home = workspace.settings.home
    seq = _last_seq(workspace)
    chosen = _model(workspace, model)
    try:
        with FileLock(home / "vectors.lock", timeout=30):
            state = State(chosen.name, chosen.embed([""]).shape[1], seq)
            vectors = Vectors(home, state)
            vectors.keep_model(chosen)
            state.write(home)
            return _fill(workspace, vectors, chosen, 0, seq, cluster)
    except Timeout:
        raise PatentsysError("Another patentsys command is computing this library's vectors.") from None


def keep_up(workspace: Workspace, most: int | None = None) -> None:
    """In a library with vectors, embed what has changed, unless that is more than `most`. Downloads nothing."""
    home = workspace.settings.home
    try:
        state = State.read(home)
        if not state or not is_installed() or (seq := _last_seq(workspace)) == state.seq:
            return
        if most is not None and seq - state.seq > most:
            workspace.reporter.note("Many new documents have no vector yet. `patentsys embed` computes them.")
            return
        with FileLock(home / "vectors.lock", timeout=0):
            if State.read(home) == state:
                vectors = Vectors(home, state)
                _fill(workspace, vectors, vectors.model(), state.seq, seq, None)
                replace(state, seq=seq).write(home)
    except Timeout:
        pass  # another process is at it
    except (PatentsysError, OSError) as error:
        workspace.reporter.note(f"New documents got no vectors; `patentsys embed` computes them. {error}")


def count_vectors(workspace: Workspace) -> int:
    """How many documents have a vector."""
    state = State.read(workspace.settings.home)
    return Vectors(workspace.settings.home, state).documents() if state else 0


def _model(workspace: Workspace, folder: str | os.PathLike[str] | None) -> Model:
    """The one asked for, or else the one in the settings, the one in use, or the hub's."""
    settings = workspace.settings
    if folder:
        return from_folder(Path(folder).expanduser())
    if settings.model:
        return from_folder(settings.home / Path(settings.model).expanduser())
    with suppress(PatentsysError):
        if state := State.read(settings.home):
            return Vectors(settings.home, state).model()
    return from_hub(workspace.reporter, offline=settings.offline or settings.demo)


def _last_seq(workspace: Workspace) -> int:
    with workspace.store.read() as db:
        return int(db.execute("SELECT last_seq FROM library").fetchall()[0][0])


def _fill(workspace: Workspace, vectors: Vectors, model: Model, after: int, last: int, cluster: str | None) -> Embedded:
    """Embed the documents that changed in that span and have no vector for their text."""
    from patentsys.workers import Workers

    documents, lacking = 0, []
    for start in range(after, last, _SCAN):
        texts = _texts(workspace, "seq > ? AND seq <= ?", start, min(start + _SCAN, last))
        rows = vectors.rows(list(texts), [digest(text) for text in texts.values()])
        documents += len(texts)
        lacking += [id for id, row in zip(texts, rows.tolist(), strict=True) if row < 0]
    lacking.sort()

    def jobs(size: int) -> Iterator[tuple[Model, dict[int, str]]]:
        for start in range(0, len(lacking), size):
            ids = lacking[start : start + size]
            if texts := _texts(workspace, f"id BETWEEN ? AND ? AND id {AMONG}", ids[0], ids[-1], ids):
                yield model, texts

    done = 0
    with Workers(workspace.reporter, cluster) as workers, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        if lacking:
            workspace.reporter.progress("Embedding", 0, len(lacking))
        for ids, digests, computed in workers.map(_work, jobs(_CLUSTER_JOB if cluster else _JOB)):
            vectors.append(ids, digests, computed)
            done += len(ids)
            workspace.reporter.progress("Embedding", done, len(lacking))
    return Embedded(documents, done)


def _texts(workspace: Workspace, condition: str, *values: object) -> dict[int, str]:
    with workspace.store.read() as db:
        rows = db.execute(f"{_TEXTS} WHERE {condition} ORDER BY id", values).fetchall()
    return {id: text for id, *parts in rows if (text := summary(*parts))}


def _work(job: tuple[Model, dict[int, str]]) -> tuple[list[int], list[int], Floats]:
    model, texts = job
    return list(texts), [digest(text) for text in texts.values()], model.embed(list(texts.values()))
