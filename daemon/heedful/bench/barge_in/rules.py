"""How six peers decide to stop, rebuilt as small rules from their sources. They are not the products."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from heedful.conversation.lexicon import Lexicon, tokens

FRAME_S = 0.032
_LOUDNESS_FLOOR_DB = -50


@dataclass
class Hearing:
    """What a peer knows after a frame."""

    lexicon: Lexicon
    frames: deque[tuple[float, float]] = field(default_factory=lambda: deque([(0.0, -100.0)] * 8, maxlen=8))
    speaking_frames: int = 0  # by LiveKit's count, which includes the trailing silence
    woke: bool = False
    text: str = ""  # a transcript that has just arrived
    final: bool = False

    def add_frame(self, speech: float, level_db: float) -> None:
        self.frames.append((speech, level_db))
        if self.speaking_frames:
            ended = all(speech < 0.35 for speech, _ in self.frames)
            self.speaking_frames = 0 if ended else self.speaking_frames + 1
        elif all(speech >= 0.5 for speech, _ in self.last(2)):
            self.speaking_frames = 2

    def last(self, count: int) -> list[tuple[float, float]]:
        return list(self.frames)[-count:]

    @property
    def words(self) -> int:
        """A repeated word counts once, as it does for heedful."""
        return len(set(tokens(self.text)))


def _any_voice(hearing: Hearing) -> bool:
    return hearing.frames[-1][0] > 0.8


def _pipecat_default(hearing: Hearing) -> bool:
    return hearing.words > 0 or all(
        speech >= 0.7 and db > _LOUDNESS_FLOOR_DB for speech, db in hearing.last(6)
    )


def _three_words(hearing: Hearing) -> bool:
    return hearing.words >= 3


def _livekit_offline(hearing: Hearing) -> bool:
    return hearing.speaking_frames * FRAME_S >= 0.512 or (hearing.final and hearing.words > 0)


def _bolna(hearing: Hearing) -> bool:
    reading = hearing.lexicon.read(hearing.text)
    return hearing.words > 3 or (bool(reading.kinds) and reading.only("stop", "hold"))


def _stop_word_only(hearing: Hearing) -> bool:
    return hearing.woke or "stop" in tokens(hearing.text)


STOP_WORD_ONLY = "stop word only"
RULES: dict[str, Callable[[Hearing], bool]] = {
    "any voice": _any_voice,
    "Pipecat default": _pipecat_default,
    "Pipecat three words": _three_words,
    "LiveKit offline": _livekit_offline,
    "Bolna": _bolna,
    STOP_WORD_ONLY: _stop_word_only,
}
