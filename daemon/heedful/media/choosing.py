"""From what was asked for, such as "some songs by Queen" or "radio four", to what there is to play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from heedful.config.media import MediaSettings
from heedful.languages import current, say, words_of
from heedful.media.library import FIELDS, Catalogue, Field, Match
from heedful.media.names import Names
from heedful.media.noise import NOISES
from heedful.media.track import Track

Sort = Literal["music", "station", "podcast", "noise"]

_EPISODES = 20
_MAX_WORDS = 25
_MAX_AROUND = 4  # of such words at either end of a name: "I Want It That Way"
_TRIMMED_COST = 0.001  # so that "Songs of Innocence" is not taken for "Innocence"
_OTHER_SORT_COST = 0.1


@dataclass(frozen=True)
class Choice:
    what: Field | Sort
    name: str
    tracks: Sequence[Track]
    shuffled: bool = False
    at: int = 0


def _has(cue: str, words: Sequence[str]) -> bool:
    return current().requests.has_cue(cue, words)


def names_in(words: Sequence[str]) -> Iterator[Sequence[str]]:
    """The words, and all that they become as those around a name are dropped from either end."""
    telling = [at for at, word in enumerate(words) if not _has("around_a_name", [word])]
    if telling:
        for start in range(max(0, telling[0] - _MAX_AROUND), telling[0] + 1):
            for end in range(telling[-1] + 1, min(len(words), telling[-1] + 1 + _MAX_AROUND) + 1):
                yield words[start:end]


def name_in(said: str) -> str:
    """Empty if nothing in particular is asked for. It is cut only at spaces, lest it lose a syllable."""
    pieces = [words_of(piece) for piece in said.split()]
    telling = [at for at, words in enumerate(pieces) if next(names_in(words), None)]
    kept = pieces[telling[0] : telling[-1] + 1] if telling else []
    return " ".join(map(current().spelling.joined, kept))


def with_words_around(name: str, request: str) -> str:
    """They tell an album from a song, and may be part of the name: "Radio 4"."""
    own, words = words_of(name), words_of(request)
    start = next((at for at in range(len(words)) if own and words[at : at + len(own)] == own), None)
    if start is None:
        return name
    end = start + len(own)
    while start and _has("around_a_name", words[start - 1 : start]):
        start -= 1
    while end < len(words) and _has("around_a_name", words[end : end + 1]):
        end += 1
    return " ".join(words[start:end])


def sort_meant(said: str) -> Sort:
    words = words_of(said)
    return (
        "podcast" if _has("names_podcast", words) else "station" if _has("names_station", words) else "music"
    )


def name_ending(said: str, catalogue: Catalogue) -> str:
    """For a name made of words that mean little, such as "Let It Be". Empty if it ends in none."""
    words = words_of(said)[-_MAX_WORDS:]
    endings = (" ".join(words[start:]) for start in range(len(words) - 1))
    return next((each for each in endings if (match := catalogue.find(each)) and match.likeness == 1), "")


def noise_in(said: str) -> str:
    """The word that names a sleep sound, with the one after it; empty if there is none."""
    words = words_of(said)
    parts = (words[at : at + size] for size in (2, 1) for at in range(len(words)))
    return next((" ".join(p) for p in parts if any(_has(f"noise_{noise}", p) for noise in NOISES)), "")


class Chooser:
    def __init__(self, settings: MediaSettings) -> None:
        self._settings = settings
        self._names_by_language: dict[str, dict[Sort, Names]] = {}

    @property
    def _names(self) -> dict[Sort, Names]:
        known, settings = self._names_by_language, self._settings
        if (language := current().code) not in known:
            known[language] = {"station": Names(settings.stations), "podcast": Names(settings.podcasts)}
        return known[language]

    def station(self, name: str) -> Choice:
        stations = self._settings.stations
        tracks = [Track("station", address, "", album=each) for each, address in stations.items()]
        if name not in stations:  # it is looked up in Radio Browser when it is played
            return Choice("station", name, [Track("station", "", "", album=name)])
        return Choice("station", name, tracks, at=list(stations).index(name))

    def podcast(self, name: str) -> Choice:
        feed = self._settings.podcasts[name]
        episodes = [Track("podcast", feed, "", album=name, episode=n) for n in range(_EPISODES)]
        return Choice("podcast", name, episodes)

    def noise(self, name: str) -> Choice:
        tracks = [Track("noise", each, say(f"media.noise_{each}")) for each in NOISES]
        return Choice("noise", say(f"media.noise_{name}"), tracks, at=NOISES.index(name))

    def news(self) -> Choice | None:
        settings = self._settings
        named = (name for name in (*settings.podcasts, *settings.stations) if _has("news", words_of(name)))
        if not (name := settings.news or next(named, "")):
            return None
        return self.podcast(name) if name in settings.podcasts else self.station(name)

    def choose(self, said: str, sort: Sort, catalogue: Catalogue, last: str = "") -> Choice | None:
        """`sort` is only a leaning: "play jazz" finds a station of that name if there are no such songs.

        `last` names the podcast or station that was played last.
        """
        words = words_of(said)[:_MAX_WORDS]
        if not name_in(said):
            return self._whatever(words, sort, catalogue, last)
        found = list(self._all_like(words, catalogue))
        scored = ((like - _OTHER_SORT_COST * (its != sort), choice) for like, its, choice in found)
        choice = max(scored, key=lambda each: each[0], default=(0.0, None))[1]
        choice = choice or _artist_then_title(words_of(name_in(said))[:_MAX_WORDS], catalogue)
        if choice is None and _has("news", words):
            choice = self.news()
        if choice is None and sort == "station" and self._settings.radio_browser:
            return self.station(name_in(said))
        return choice

    def _whatever(self, words: Sequence[str], sort: Sort, songs: Catalogue, last: str) -> Choice | None:
        stations, podcasts = self._settings.stations, self._settings.podcasts
        if sort == "podcast":
            return self.podcast(last if last in podcasts else next(iter(podcasts))) if podcasts else None
        if sort == "music" and songs.songs:
            if exact := songs.find(name_ending(" ".join(words), songs)):
                return _of_songs(exact)
            return Choice("music", "", songs.songs, shuffled=True)
        if stations:
            return self.station(last if last in stations else next(iter(stations)))
        return None

    def _all_like(self, words: Sequence[str], catalogue: Catalogue) -> Iterator[tuple[float, Sort, Choice]]:
        for part in names_in(words):
            name, cost = " ".join(part), _TRIMMED_COST * (len(words) - len(part))
            fields = _fields_meant([word for word in words if word not in part])
            for noise in NOISES:
                if _has(f"noise_{noise}", part):
                    yield 1 - cost, "music", self.noise(noise)
            for sort, known in self._names.items():
                likeness, names = known.find(name)
                if names:
                    yield (
                        likeness - cost,
                        sort,
                        (self.station if sort == "station" else self.podcast)(names[0]),
                    )
            if match := catalogue.find(name, fields) or (fields != FIELDS and catalogue.find(name)):
                yield match.likeness - cost, "music", _of_songs(match)
            for at in range(1, len(part) - 1):
                if _has("by_artist", part[at : at + 1]):
                    # The artist comes last in English, and first in Chinese and Korean.
                    first, last = " ".join(part[:at]), " ".join(part[at + 1 :])
                    if match := catalogue.find_by(first, last, fields) or catalogue.find_by(
                        last, first, fields
                    ):
                        yield match.likeness - cost, "music", _of_songs(match)


def _artist_then_title(words: Sequence[str], catalogue: Catalogue) -> Choice | None:
    """With no word between them: "Pink Floyd's Time"."""
    cuts = ((" ".join(words[at:]), " ".join(words[:at])) for at in range(1, min(len(words), _MAX_AROUND + 1)))
    matches = filter(None, (catalogue.find_by(title, artist, ("album", "title")) for title, artist in cuts))
    return next(map(_of_songs, matches), None)


def _fields_meant(around: Sequence[str]) -> Sequence[Field]:
    return next(([field] for field in FIELDS if _has(f"names_{field}", around)), FIELDS)


def _of_songs(match: Match) -> Choice:
    return Choice(match.field, match.name, match.tracks, shuffled=match.field in ("artist", "genre"))
