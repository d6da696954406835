"""A library as one zip file, and back."""

import shutil
import zipfile
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from patentsys.errors import PatentsysError, UsageError
from patentsys.store.database import FILE, Store

# The index and caches can be made again, and config.toml may hold keys. Files in these folders are only
# ever appended to or replaced whole, so they need no lock.
_FOLDERS = ("archive", "knowledge", "sites", "vectors")
_DATABASE = (f"{FILE}.wal", FILE)


@dataclass(frozen=True)
class Copied:
    path: Path
    documents: int
    set_aside: Path | None = None  # where the library that a restore replaced now is


def backup(store: Store, target: Path, *, overwrite: bool = False) -> Copied:
    if target.is_dir():
        target /= f"patentsys-{datetime.now():%Y%m%d-%H%M%S}.zip"
    if target.exists() and not overwrite:
        raise UsageError(f"{target} exists. Choose another name, or add --force to replace it.")
    if not target.parent.is_dir():
        raise UsageError(f"There is no folder {target.parent}.")
    if not store.path.exists():
        raise PatentsysError(f"There is no library in {store.home}.")
    with TemporaryDirectory(dir=target.parent, prefix=".patentsys-") as folder:
        draft = Path(folder, "backup.zip")
        draft.touch(mode=0o600)
        # Nothing is deflated: the parts are compressed already, and writers wait while the database is copied.
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as packed:
            with store.read() as db:
                documents = db.execute("SELECT count(*) FROM patents").fetchall()[0][0]
                for name in _DATABASE:
                    if (store.home / name).exists():
                        packed.write(store.home / name, name)
            for name in _FOLDERS:
                for path in sorted((store.home / name).rglob("*")):
                    try:
                        packed.write(path, path.relative_to(store.home))
                    except FileNotFoundError:
                        continue  # a draft, since renamed
        draft.replace(target)
    return Copied(target, documents)


def restore(store: Store, source: Path, *, overwrite: bool = False) -> Copied:
    """The backup is unpacked and opened before the home is touched, and what it replaces is kept."""
    if not overwrite and _in_use(store):
        raise PatentsysError(
            f"There is a library in {store.home}. Restore to another --home, or add --force to set that one aside."
        )
    store.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with TemporaryDirectory(dir=store.home, prefix=".restoring-") as folder:
        unpacked = Path(folder)
        try:
            with zipfile.ZipFile(source) as packed:
                packed.getinfo(FILE)
                packed.extractall(unpacked)
        except (zipfile.BadZipFile, zlib.error, KeyError) as error:
            raise PatentsysError(f"{source} is damaged, or is not a patentsys backup: {error.args[0]}") from error
        with Store(unpacked).write() as db:
            db.execute("UPDATE library SET identity = uuid()")
            documents = db.execute("SELECT count(*) FROM patents").fetchall()[0][0]
        aside = store.home / f"replaced-{datetime.now():%Y%m%d-%H%M%S-%f}"
        with store.locked(writing=True):
            _move(store.home, aside)
            _move(unpacked, store.home)
    if not overwrite:
        shutil.rmtree(aside)  # at most an empty library
    return Copied(store.home, documents, aside if overwrite else None)


def _in_use(store: Store) -> bool:
    """Any command makes an empty library, and that is no reason to refuse."""
    if any(path.is_file() for name in _FOLDERS for path in (store.home / name).rglob("*")):
        return True
    with store.read() as db:
        return any(db.execute(f"FROM {table} LIMIT 1").fetchall() for table in ("patents", "watches"))


def _move(source: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for name in (*_FOLDERS, *_DATABASE):
        if (source / name).exists():
            (source / name).rename(target / name)
