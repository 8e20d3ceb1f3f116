"""The list of sizes and hashes that fetching leaves in a model's folder, and checks against it."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

RECEIPT = "receipt.json"
NOT_INSTALLED = "not installed"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_receipt(folder: Path) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    listing = {path.relative_to(folder).as_posix(): [path.stat().st_size, sha256(path)] for path in files}
    (folder / RECEIPT).write_text(json.dumps(listing, indent=1))
    # A Pi is often switched off at the wall, perhaps straight after set-up.
    for path in (*files, folder / RECEIPT):
        with path.open("rb") as file:
            os.fsync(file.fileno())


def fault_in(folder: Path, needs: Iterable[str], *, thorough: bool) -> str | None:
    """A folder filled by hand has no receipt, and passes if it has the files that the model needs."""
    try:
        if not folder.is_dir():
            return NOT_INSTALLED
        receipt = folder / RECEIPT
        listing = json.loads(receipt.read_bytes()) if receipt.exists() else {}
        for name in (*needs, *listing):
            if not (folder / name).is_file():
                return f"{name} is missing"
        for name, (size, digest) in listing.items():
            if (found := (folder / name).stat().st_size) != size:
                return f"{name} has {found:,} bytes instead of {size:,}"
            if thorough and sha256(folder / name) != digest:
                return f"{name} is corrupt"
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    except (ValueError, TypeError, AttributeError):
        return f"{RECEIPT} is corrupt"
    return None
