"""Gets one file of the catalogue, and accepts it only if its hash is right."""

import http.client
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

from tqdm import tqdm

from heedful import __version__
from heedful.errors import HeedfulError
from heedful.models.catalogue import Download
from heedful.models.receipt import sha256

TIMEOUT_S = 60
FRUITLESS_TRIES = 3
RETRY_PAUSE_S = 1.0


def is_intact(path: Path, download: Download) -> bool:
    return path.is_file() and path.stat().st_size == download.bytes and sha256(path) == download.sha256


def download_into(folder: Path, download: Download) -> Path:
    """What an earlier try left in the folder is used, whole or as a start."""
    path = folder / download.file
    if is_intact(path, download):
        return path
    if download.wheel:
        path.unlink(missing_ok=True)
        _with_pip(download, folder)
    elif download.npm:
        _with_npm(download, folder)
    else:
        resumed = path.exists()
        _over_http(download, path)
        if resumed and not is_intact(path, download):
            path.unlink()
            _over_http(download, path)
    if not is_intact(path, download):
        path.unlink(missing_ok=True)
        raise HeedfulError(f"{download.file} does not match the catalogue's SHA-256, so it was thrown away")
    return path


def _with_pip(download: Download, folder: Path) -> None:
    # pip, so that the machine's own index settings apply. The platform is the file's, not this machine's.
    platform = download.file.removesuffix(".whl").rpartition("-")[2]
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command += ["--disable-pip-version-check", "--platform", platform, "--dest", str(folder)]
    progress = sys.stderr if sys.stderr.isatty() else subprocess.DEVNULL
    # Pi OS adds an index that rebuilds wheels under the same names. Told the hash, pip takes the original.
    with tempfile.NamedTemporaryFile("w", suffix=".txt", dir=folder) as wanted:
        print(f"{download.wheel} --hash=sha256:{download.sha256}", file=wanted, flush=True)
        command += ["--requirement", wanted.name]
        result = subprocess.run(command, stdout=progress, stderr=subprocess.PIPE, text=True, check=False)
    if "DO NOT MATCH THE HASHES" in result.stderr:
        raise HeedfulError(f"none of pip's indexes has a {download.file} with the catalogue's SHA-256")
    if result.returncode:
        last_line = result.stderr.strip().rpartition("\n")[2]
        raise HeedfulError(f"pip could not download {download.wheel} ({last_line})")


def _with_npm(download: Download, folder: Path) -> None:
    if not shutil.which("npm"):
        raise HeedfulError(f"{download.file} is fetched with npm, which is missing (`sudo apt install npm`)")
    command = ["npm", "pack", "--ignore-scripts", "--loglevel=error", download.npm]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode:
        first_line = result.stderr.strip().partition("\n")[0]
        raise HeedfulError(f"npm could not download {download.npm} ({first_line})")


def _over_http(download: Download, path: Path) -> None:
    path.touch()
    most = fruitless = 0
    while path.stat().st_size < download.bytes:
        why = "the connection closed early"
        try:
            _continue(download, path)
        except urllib.error.HTTPError as error:
            why = f"the server answered {error.code}"
            if error.code < 500:
                fruitless = FRUITLESS_TRIES
        except urllib.error.URLError as error:
            why = str(error.reason)
        except (http.client.HTTPException, ConnectionError, TimeoutError) as error:
            why = str(error)
        if path.stat().st_size > most:
            most, fruitless = path.stat().st_size, 0
        elif (fruitless := fruitless + 1) >= FRUITLESS_TRIES:
            raise HeedfulError(f"cannot download {download.url} ({why})")
        else:
            time.sleep(RETRY_PAUSE_S)


def _continue(download: Download, path: Path) -> None:
    have = path.stat().st_size
    headers = {"User-Agent": f"heedful/{__version__}"} | ({"Range": f"bytes={have}-"} if have else {})
    request = urllib.request.Request(download.url, headers=headers)
    with urllib.request.urlopen(request, timeout=TIMEOUT_S) as response:
        if response.status != 206:
            have = 0
        bar = tqdm(total=download.bytes, initial=have, unit="B", unit_scale=True, leave=False, disable=None)
        with bar, path.open("ab" if have else "wb") as file:
            while file.tell() <= download.bytes and (block := response.read1(1 << 16)):
                bar.update(file.write(block))
