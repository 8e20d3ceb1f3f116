"""Walks the music folders and reads tags, but only of files that have changed."""

import json
import logging
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from heedful.media import playlists
from heedful.media.memory import replace_file
from heedful.media.track import Track, one_line

log = logging.getLogger(__name__)

MAX_SONGS = 100_000
_SUFFIXES = (".mp3", ".m4a", ".m4b", ".aac", ".flac", ".opus", ".ogg", ".oga", ".wav", ".aiff")
_TRACK_NUMBER = re.compile(r"^\d{1,3}\s*[-._ ]\s*(?=\S)")
_YEAR = re.compile(r"[12][0-9]{3}")
_REST_S = 0.001  # after each file's tags, so that hearing never waits long for the interpreter


@dataclass(frozen=True, slots=True)
class Song:
    track: Track
    stamp: int  # changes when the file does
    number: int  # its place on its album


@dataclass
class Found:
    songs: list[Song] = field(default_factory=list)
    playlists: list[str] = field(default_factory=list)


def scan(folders: Sequence[Path], known: Sequence[Song], wanted: Callable[[], bool]) -> Found:
    by_path, found = {song.track.address: song for song in known}, Found()
    visited: set[tuple[int, int]] = set()
    for entry in (entry for folder in folders for entry in _files(str(folder), visited)):
        if not wanted():
            break
        if len(found.songs) == MAX_SONGS:
            log.warning("media.folders: only the first %d songs are indexed", MAX_SONGS)
            break
        if entry.name.lower().endswith(playlists.SUFFIXES):
            found.playlists.append(entry.path)
        elif entry.name.lower().endswith(_SUFFIXES):
            with suppress(OSError):
                stamp = int(entry.stat().st_mtime) ^ entry.stat().st_size << 24
                song = by_path.get(entry.path)
                found.songs.append(song if song and song.stamp == stamp else _read_tags(entry.path, stamp))
    found.songs.sort(key=lambda song: (song.track.address.rpartition("/")[0], song.track.album, song.number))
    return found


def _files(root: str, visited: set[tuple[int, int]]) -> Iterator[os.DirEntry[str]]:
    waiting = [root]
    while waiting:
        with suppress(OSError):
            facts = Path(folder := waiting.pop()).stat()
            if (facts.st_dev, facts.st_ino) in visited:  # by a link, or as a folder that is named twice
                continue
            visited.add((facts.st_dev, facts.st_ino))
            for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
                if entry.name.startswith((".", "$")):  # hidden, or a desktop's bin
                    continue
                with suppress(OSError):
                    if entry.is_dir():
                        waiting.append(entry.path)
                    elif entry.is_file():
                        yield entry


def _read_tags(address: str, stamp: int) -> Song:
    from tinytag import TinyTag

    time.sleep(_REST_S)
    try:
        tags = TinyTag.get(address, duration=False)
    except Exception:  # whatever a damaged file makes it raise; the sound may still be good
        tags = TinyTag()
    path = Path(address)
    title = one_line(tags.title) or one_line(_TRACK_NUMBER.sub("", path.stem).replace("_", " "))
    artist, album = one_line(tags.artist or tags.albumartist), one_line(tags.album or path.parent.name)
    year = _YEAR.search(tags.year or "")
    number = (tags.disc or 0) * 1000 + (tags.track or 0)
    return _song(
        address, title, artist, album, one_line(tags.genre), stamp, number, int(year[0]) if year else 0
    )


def _song(
    address: str, title: str, artist: str, album: str, genre: str, stamp: int, number: int, year: int
) -> Song:
    track = Track(
        "song",
        str(address),
        str(title),
        sys.intern(artist),
        sys.intern(album),
        sys.intern(genre),
        year=int(year),
    )
    return Song(track, int(stamp), int(number))


def load_index(path: Path) -> list[Song]:
    """A line a song. It only saves reading the tags again, so a damaged one is dropped."""
    try:
        with path.open() as file:
            return [_song(*json.loads(line)) for line in file]
    except (OSError, ValueError, TypeError):
        return []


def save_index(path: Path, songs: Sequence[Song]) -> None:
    rows = (
        (t.address, t.title, t.artist, t.album, t.genre, s.stamp, s.number, t.year)
        for s in songs
        for t in [s.track]
    )
    replace_file(path, [json.dumps(row) for row in rows])
