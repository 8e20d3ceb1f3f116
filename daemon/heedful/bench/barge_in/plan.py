"""Which trials a run is made of."""

import zlib
from dataclasses import dataclass
from fnmatch import fnmatch

from heedful.bench.barge_in.conditions import CONDITIONS
from heedful.bench.barge_in.corpus import SHOULD_NOT_STOP, SHOULD_STOP, Clip, Corpus
from heedful.bench.barge_in.stretches import DeviceEcho, Stretch
from heedful.bench.barge_in.trials import WAKE_CONDITIONS, Interruption, NotWaking, Waking
from heedful.bench.barge_in.voices import KnownRequest, Overheard, callers_in, can_be_overheard
from heedful.conversation.lexicon import tokens

Trial = Interruption | Waking | NotWaking | Stretch | DeviceEcho | KnownRequest | Overheard

OWN_VOICE_MINUTES = 60
TV_MINUTES = 15


@dataclass(frozen=True)
class Selection:
    parts: tuple[str, ...] = (
        "interruptions",
        "own-voice",
        "tv",
        "wake",
        "known-voice",
        "loud-tv",
        "overheard",
    )
    conditions: tuple[str, ...] = tuple(CONDITIONS)
    limit: int | None = None  # clips of each kind
    minutes: int | None = None
    clips: str = "*"


def possible(corpus: Corpus, condition: str) -> bool:
    background = CONDITIONS[condition].background
    return not background or bool(corpus.backgrounds(background))


def plan(corpus: Corpus, selection: Selection, wake_word: str) -> list[Trial]:
    def some(clips: list[Clip]) -> list[Clip]:
        """A smaller limit gives a subset of a larger one's clips."""
        matching = (clip for clip in clips if fnmatch(clip.name, selection.clips))
        return sorted(matching, key=lambda clip: zlib.crc32(f"subset {clip.name}".encode()))[
            : selection.limit
        ]

    trials: list[Trial] = []
    if "interruptions" in selection.parts:
        clips = [clip for kind in (*SHOULD_STOP, *SHOULD_NOT_STOP) for clip in some(corpus.of_kind(kind))]
        conditions = [name for name in selection.conditions if possible(corpus, name)]
        trials += [Interruption(clip, name) for name in conditions for clip in clips]
    if "own-voice" in selection.parts:
        trials += [Stretch("own voice", number) for number in range(selection.minutes or OWN_VOICE_MINUTES)]
        recordings = (clip for clip in corpus.clips if clip.kind == "echo" and "-mic." in clip.file.name)
        trials += [DeviceEcho(clip) for clip in recordings if "echo only" in clip.text]
    if "tv" in selection.parts and possible(corpus, "tv"):
        trials += [Stretch("tv", number) for number in range(selection.minutes or TV_MINUTES)]
    callers = some(callers_in(corpus))
    if "known-voice" in selection.parts and callers:
        commands = some(corpus.of_kind("command"))
        rooms = ["quiet room", *["loud tv"] * possible(corpus, "tv")]
        trials += [KnownRequest(clip, room) for room in rooms for clip in callers + commands]
    if "loud-tv" in selection.parts and callers and possible(corpus, "tv"):
        trials += [Stretch("loud tv", number) for number in range(selection.minutes or TV_MINUTES)]
    if "overheard" in selection.parts:
        talk = [clip for kind in ("request", "babble") for clip in some(corpus.of_kind(kind))]
        trials += [Overheard(clip) for clip in talk if can_be_overheard(corpus, clip)]
    if "wake" in selection.parts:
        name = tokens(wake_word)[-1]
        calls = some([clip for clip in corpus.of_kind("wake") if name in tokens(clip.text)])
        conditions = [key for key, condition in WAKE_CONDITIONS.items() if possible(corpus, condition)]
        trials += [Waking(clip, condition) for condition in conditions for clip in calls]
        others = corpus.of_kind(*{clip.kind for clip in corpus.clips} - {"rir"})
        trials += [
            NotWaking(clip) for clip in some([clip for clip in others if name not in tokens(clip.text)])
        ]
    return trials
