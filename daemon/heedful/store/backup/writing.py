"""Makes a backup. The database is read in one transaction, so the daemon may run meanwhile."""

import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from heedful import __version__
from heedful.config import chosen
from heedful.config.settings import Settings
from heedful.config.tables import read_text, read_toml
from heedful.errors import HeedfulError
from heedful.store.audit import is_undamaged
from heedful.store.backup import layout
from heedful.store.database import FILE_NAME, Database
from heedful.store.files import SQLITE_FAULTS, create_draft
from heedful.store.salvage import salvage
from heedful.store.schema import migrate


def write_backup(file: Path, state: Path, config: Path | None, secrets: bool = False) -> list[str]:
    """Gives what the owner should know. An older `file` is replaced only by a whole new one."""
    _refuse_to_overwrite(file)
    files, remarks = _own_files(config, state, secrets, file) if config else ({}, [])
    if (state / chosen.FILE_NAME).is_file():
        files[chosen.FILE_NAME] = state / chosen.FILE_NAME
    with closing(Database(state, only_reading=True)) as database:
        undamaged = is_undamaged(database)
    if not undamaged:
        remarks.append("The database is damaged. The backup has what could be saved of it.")
    # Beside the result, as /tmp may be a Pi's scarce memory.
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".heedful-backup-") as folder:
        copy, draft = Path(folder, FILE_NAME), Path(folder, "archive")
        try:
            with closing(create_draft(copy)) as target:
                migrate(target)
                if salvage(state / FILE_NAME, target) and undamaged:
                    raise HeedfulError(f"{state / FILE_NAME} could not be read whole; try again")
        except SQLITE_FAULTS as error:
            raise HeedfulError(f"cannot write in {file.parent} ({error}); choose another place") from error
        manifest = {"format": layout.FORMAT, "version": __version__, "at": datetime.now().isoformat()}
        draft.touch(0o600)
        with draft.open("wb") as output:
            with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                for name, path in {FILE_NAME: copy, **files}.items():
                    archive.write(path, name)
                archive.writestr(layout.MANIFEST, json.dumps({**manifest, "members": archive.namelist()}))
            output.flush()
            os.fsync(output.fileno())
        draft.replace(file)
    return remarks


def _refuse_to_overwrite(file: Path) -> None:
    if not file.parent.is_dir():
        raise HeedfulError(f"there is no folder {file.parent}")
    if file.is_file() and not file.stat().st_size:
        return
    if file.is_file() and zipfile.is_zipfile(file):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            if {layout.MANIFEST, FILE_NAME} <= set(archive.namelist()):
                return
    if file.exists():
        raise HeedfulError(f"{file} exists and is not a backup; name a new file, such as heedful.zip")


def _own_files(config: Path, state: Path, secrets: bool, file: Path) -> tuple[dict[str, Path], list[str]]:
    places = layout.places(read_toml(config, Settings))
    # A skills folder may also be the one that holds the secrets, the data or this backup.
    apart = {file.resolve(), *(path.resolve() for name, path in places.items() if layout.is_secret(name))}
    files, remarks = {layout.CONFIG: config}, []
    for name, path in places.items():
        if layout.is_secret(name) and not secrets:
            remarks.append(f"Left out {name.partition('/')[2]}; --secrets takes it too.")
        elif path.is_file() and name.startswith("wake/"):
            files |= {f"{name}/{part.name}": part for part in _wake_model(path)}
        elif path.is_file():
            files[name] = path
        elif path.is_dir() and name.startswith("skills/"):
            for inner in _walk(path, state):
                if inner.resolve() not in apart:
                    files[f"{name}/{inner.relative_to(path).as_posix()}"] = inner
        else:
            remarks.append(f"Left out {name}, as the configuration names a file that is missing.")
    if (
        len(files) > layout.MAX_FILES
        or sum(f.stat().st_size for f in files.values()) > layout.MAX_FILES_BYTES
    ):
        raise HeedfulError(
            f"the skills and other files are over the limit of {layout.MAX_FILES:,} files or "
            f"{layout.MAX_FILES_BYTES // 10**6} MB; keep large ones outside skills.folders"
        )
    return files, remarks


def _wake_model(path: Path) -> set[Path]:
    """It is a manifest and the model that this names, and the setting may point to either."""
    if not (manifest := path.with_suffix(".json")).is_file():
        return {path}
    text = read_text(manifest)
    return {path, manifest, *(model for model in path.parent.glob("*.tflite") if model.name in text)}


def _walk(folder: Path, state: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__pycache__", FILE_NAME)) or layout.REPLACED in path.name:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and path.resolve() != state.resolve():
            yield from _walk(path, state)
