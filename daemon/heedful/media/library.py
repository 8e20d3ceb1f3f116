"""The songs in the owner's folders, kept up to date in the background, and found by name."""

import logging
import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from heedful.config.media import is_web_address
from heedful.languages import current, in_force
from heedful.media import playlists, scanning
from heedful.media.names import Names, last_word, with_members
from heedful.media.track import Track, one_line
from heedful.thread_names import named

log = logging.getLogger(__name__)

Field = Literal["playlist", "artist", "genre", "album", "title"]
FIELDS: tuple[Field, ...] = ("playlist", "artist", "genre", "album", "title")
"""Of two that have the same name, the earlier is meant."""

_SURNAME_LIKENESS = 0.95  # so that a song of that name comes first
_LOOK_EVERY_S = 3.0
_SCAN_EVERY_S = 6 * 3600.0
_SCAN_AFTER_MISS_S = 60.0


@dataclass(frozen=True)
class Match:
    likeness: float
    field: Field
    name: str
    tracks: Sequence[Track]


class Catalogue:
    """The library at one moment. It reads no file, so a dead disk cannot hold up a reply."""

    def __init__(self, songs: Sequence[Track], lists: dict[str, list[Track]]) -> None:
        self.songs, self._lists = songs, lists
        self._names: dict[Field, Names] = {
            "playlist": Names(lists),
            "artist": Names((song.artist for song in songs), with_members),
            "genre": Names((song.genre for song in songs), lambda genre: [genre, *last_word(genre)]),
            "album": Names(song.album for song in songs),
            "title": Names(song.title for song in songs),
        }
        self._surnames = Names((song.artist for song in songs), last_word)

    @property
    def playlists(self) -> list[str]:
        return list(self._lists)

    def find(self, said: str, fields: Sequence[Field] = FIELDS) -> Match | None:
        found = [(*self._names[field].find(said), field) for field in fields]
        if "artist" in fields and (surname := self._surnames.find(said))[0] == 1:
            found.append((_SURNAME_LIKENESS, surname[1], "artist"))
        likeness, names, field = max(found, key=lambda each: each[0])
        if not names:
            return None
        if field == "playlist":
            return Match(likeness, field, names[0], self._lists[names[0]])
        wanted = set(names)
        tracks = [song for song in self.songs if getattr(song, field) in wanted]
        return Match(likeness, field, names[0], tracks)

    def find_by(self, said: str, artist: str, fields: Sequence[Field]) -> Match | None:
        theirs = self.find(artist, ["artist", "album"])
        return Catalogue(theirs.tracks, {}).find(said, fields) if theirs else None


class Library:
    def __init__(
        self, folders: Sequence[Path], index: Path, language: str, others: Sequence[str] = ()
    ) -> None:
        self._catalogues = dict.fromkeys((language, *others), Catalogue((), {}))
        self.scanned = threading.Event()
        self._folders, self._index, self._language = folders, index, language
        self._closing = threading.Event()
        self._scan_at = self._scanned_at = 0.0
        if not folders:
            self.scanned.set()
            return
        with named("library"):
            threading.Thread(target=self._run, name="library", daemon=True).start()

    @property
    def catalogue(self) -> Catalogue:
        """Each language of the house has its own, since names are indexed as they are said."""
        return self._catalogues.get(current().code) or self._catalogues[self._language]

    def _catalogue_anew(self, songs: Sequence[Track], lists: dict[str, list[Track]]) -> None:
        for language in self._catalogues:
            with in_force(language):
                self._catalogues[language] = Catalogue(songs, lists)

    def missed(self) -> None:
        """Something was not found, so the folders may have changed."""
        self._scan_at = min(self._scan_at, self._scanned_at + _SCAN_AFTER_MISS_S)

    def close(self) -> None:
        self._closing.set()

    def _run(self) -> None:
        with in_force(self._language):
            for folder in self._folders:
                if not os.access(folder, os.R_OK | os.X_OK):
                    log.warning("media.folders: cannot read %s for now; see docs/media.md", folder)
            songs, lists, seen = scanning.load_index(self._index), dict[str, list[Track]](), None
            self._catalogue_anew([song.track for song in songs], lists)
            while not self._closing.is_set():
                if seen != (seen := self._glance()) or time.monotonic() >= self._scan_at:
                    songs, lists = self._scan(songs, lists)
                self._closing.wait(_LOOK_EVERY_S)

    def _scan(
        self, known: list[scanning.Song], known_lists: dict[str, list[Track]]
    ) -> tuple[list[scanning.Song], dict[str, list[Track]]]:
        found = scanning.scan(self._folders, known, lambda: not self._closing.is_set())
        tracks = [song.track for song in found.songs]
        lists = _read_playlists(found.playlists, tracks)
        if (found.songs, lists) != (known, known_lists) and not self._closing.is_set():
            self._catalogue_anew(tracks, lists)
            scanning.save_index(self._index, found.songs)
            log.info("music: %d songs and %d playlists", len(tracks), len(lists))
        self._scanned_at = time.monotonic()
        self._scan_at = self._scanned_at + _SCAN_EVERY_S
        self.scanned.set()
        return found.songs, lists

    def _glance(self) -> list[object]:
        """Changes when a stick comes or goes, or a folder gets a new entry at its top."""
        facts: list[object] = []
        with suppress(OSError):
            facts.append(Path("/proc/self/mounts").read_bytes())
        for folder in self._folders:
            with suppress(OSError):
                facts.append(folder.stat().st_mtime_ns)
        return facts


def _read_playlists(paths: Sequence[str], songs: Sequence[Track]) -> dict[str, list[Track]]:
    """An entry counts only if it is an indexed song or on the web, so a playlist can open no other file."""
    by_path = {os.path.normpath(song.address).casefold(): song for song in songs} if paths else {}
    lists = {}
    for path in map(Path, paths):
        name, tracks = one_line(path.stem.replace("_", " ")), []
        with suppress(OSError), path.open("rb") as file:
            for entry in playlists.entries(file.read(playlists.MAX_BYTES)):
                if is_web_address(entry):
                    tracks.append(Track("address", entry, "", album=name))
                elif song := by_path.get(os.path.normpath(path.parent / entry.replace("\\", "/")).casefold()):
                    tracks.append(song)
        if tracks:
            lists[name] = tracks
    return lists
