"""The lock that the daemon holds on its data folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from heedful.errors import HeedfulError


@contextmanager
def folder_lock(folder: Path, if_taken: str) -> Iterator[None]:
    """The lock is on the folder, which a read-only disk allows, and goes with the process however it ends."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise HeedfulError(
            f"cannot use {folder} ({error.strerror}); set HEEDFUL_STATE_DIR to a writable folder"
        ) from error
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise HeedfulError(if_taken) from error
        yield
    finally:
        os.close(lock)
