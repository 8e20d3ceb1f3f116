"""Puts a backup back. Everything is checked and written beside its place before anything is replaced."""

import json
import os
import shutil
import stat
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePosixPath

from heedful.config import chosen
from heedful.config.settings import Settings
from heedful.config.tables import read_toml
from heedful.errors import ConfigError, HeedfulError
from heedful.store.backup import layout
from heedful.store.files import FILE_NAME, SQLITE_FAULTS, create_draft, move_aside, open_to_read
from heedful.store.folder_lock import folder_lock
from heedful.store.salvage import salvage_from
from heedful.store.schema import is_newer, is_well_built, migrate
from heedful.store.snapshots import snapshots

_RUNNING = "heedful is running; stop it first (`sudo systemctl stop heedful`), and start it again afterwards"
_SQLITE_MAGIC = b"SQLite format 3\0"
_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError)


def restore_backup(file: Path, state: Path, config: Path) -> list[str]:
    """`file` is an archive, or a bare database such as a snapshot. Gives a line for each file restored."""
    with file.open("rb") as opened:
        bare = opened.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC
    with folder_lock(state, _RUNNING), ExitStack() as drafts:
        work = Path(drafts.enter_context(tempfile.TemporaryDirectory(dir=state, prefix=".restoring-")))
        files = {} if bare else _unpack(file, work, config)
        database = _draft_beside(state / FILE_NAME, drafts)
        _check_and_copy(file if bare else work / FILE_NAME, database, file)
        staged = {
            place: _stage(source, place, state, drafts)
            for place, source in files.items()
            if not place.is_file() or place.read_bytes() != source.read_bytes()
        }
        suffix = layout.REPLACED + time.strftime("%Y%m%d-%H%M%S")
        while any(Path(f"{place}{suffix}").exists() for place in (state / FILE_NAME, *staged)):
            suffix += "+"
        # Snapshots of the old data would bring it back at the next damage.
        for snapshot in snapshots(state / FILE_NAME):
            snapshot.rename(f"{snapshot}{suffix}")
        return [
            _swap(draft, place, suffix) for place, draft in {state / FILE_NAME: database, **staged}.items()
        ]


def _refusal(file: Path, why: str) -> HeedfulError:
    return HeedfulError(f"{file} {why}; nothing was changed")


def _unpack(file: Path, work: Path, config: Path) -> dict[Path, Path]:
    """Gives each place with the unpacked file that belongs there. The database is left in `work`."""
    unpacked = {}
    with _archive(file) as archive:
        for number, member in enumerate(archive.infolist()):
            path = work / (FILE_NAME if member.filename == FILE_NAME else str(number))
            with archive.open(member) as packed, path.open("wb") as output:
                shutil.copyfileobj(packed, output)  # which verifies its checksum
            path.chmod(member.external_attr >> 16 & 0o775 | 0o600)
            if member.filename not in (FILE_NAME, layout.MANIFEST):
                unpacked[member.filename] = path
    places = {chosen.FILE_NAME: work.parent / chosen.FILE_NAME}
    if layout.CONFIG in unpacked:
        try:
            settings = read_toml(unpacked[layout.CONFIG], Settings, standing_for=config)
        except ConfigError as error:
            raise _refusal(file, f"holds a configuration that cannot be used ({error})") from error
        places |= {layout.CONFIG: config, **layout.places(settings)}
    files = {}
    for name, path in unpacked.items():
        parts = PurePosixPath(name).parts
        root = places.get("/".join(parts[:2]))
        if root is None or ".." in parts or (parts[2:] and parts[0] not in ("skills", "wake")):
            raise _refusal(file, f"holds {name!r}, for which its configuration has no place")
        root = root.parent if parts[0] == "wake" else root
        files[root.joinpath(*parts[2:]).resolve()] = path
    return files


@contextmanager
def _archive(file: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            too_large = sizes.pop(FILE_NAME) > layout.MAX_DATABASE_BYTES or len(sizes) > layout.MAX_FILES + 1
            if too_large or sum(sizes.values()) > 2 * layout.MAX_FILES_BYTES:
                raise _refusal(file, "is larger than any backup")
            manifest = json.loads(archive.read(layout.MANIFEST))
            if manifest["format"] > layout.FORMAT:
                raise _refusal(file, "is from a newer version of heedful; upgrade heedful")
            if sorted(archive.namelist()) != sorted([*manifest["members"], layout.MANIFEST]):
                raise _refusal(file, "does not hold the files that it was made with")
            yield archive
    except _BAD_ARCHIVE as error:
        raise _refusal(file, "is damaged, or not a backup of heedful") from error


def _check_and_copy(database: Path, draft: Path, file: Path) -> None:
    try:
        with closing(open_to_read(database)) as source, closing(create_draft(draft)) as target:
            if is_newer(source):
                raise _refusal(file, "is from a newer version of heedful; upgrade heedful")
            migrate(target)
            if not is_well_built(source) or salvage_from(source, target, ()):
                raise _refusal(file, "holds a database that is damaged, or not heedful's")
    except SQLITE_FAULTS as error:
        raise _refusal(file, f"cannot be copied ({error})") from error


def _draft_beside(place: Path, drafts: ExitStack) -> Path:
    draft = place.with_name(f".{place.name}.restoring")
    drafts.callback(draft.unlink, missing_ok=True)
    return draft


def _stage(source: Path, place: Path, state: Path, drafts: ExitStack) -> Path:
    """It takes the owner and mode of the file that it replaces. A new one is for the data folder's group,
    which the service is in."""
    try:
        if place.is_dir():
            raise HeedfulError(f"{place} is a folder, where the backup has a file; nothing was changed")
        place.parent.mkdir(parents=True, exist_ok=True)
        old = place.stat() if place.exists() else None
        draft = _draft_beside(place, drafts)
        draft.touch(0o600)
        with draft.open("wb") as output:
            output.write(source.read_bytes())
            output.flush()
            os.fsync(output.fileno())
        with suppress(PermissionError):
            os.chown(draft, *((old.st_uid, old.st_gid) if old else (-1, state.stat().st_gid)))
        mode = source.stat().st_mode
        draft.chmod(stat.S_IMODE(old.st_mode | mode & 0o111 if old else mode))
    except OSError as error:
        fix = "; use sudo" * isinstance(error, PermissionError)
        raise HeedfulError(f"cannot write {place} ({error.strerror}){fix}; nothing was changed") from error
    return draft


def _swap(draft: Path, place: Path, suffix: str) -> str:
    kept, existed = Path(f"{place}{suffix}"), place.exists()
    move_aside(place, kept)
    draft.replace(place)
    return f"Restored {place}" + f"; the one it replaces is {kept.name}" * existed
