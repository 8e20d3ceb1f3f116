"""Joins the board's profile and the `[audio]` settings into a sound card."""

from dataclasses import replace

from heedful.audio.alsa.card import PyAudioCard
from heedful.audio.alsa.portaudio import card_named
from heedful.audio.alsa.wiring import Wiring
from heedful.audio.card import CardError, Reference
from heedful.config.audio import AudioSettings
from heedful.config.settings import Settings
from heedful.service.array_chip import ArrayChip
from heedful_hardware.boards import PLAIN, Board, board_of, boards
from heedful_hardware.cards import Card, set_levels, sound_cards


def find_board(audio: AudioSettings) -> tuple[Board, Card | None]:
    """The profile in force, and its card if that is present and is what we record from."""
    named = boards().get(audio.board.lower())
    if audio.input:
        card, _ = card_named(audio.input) or (None, None)
        return named or (board_of(card) if card else boards()[PLAIN]), card
    if named:
        return named, next(filter(named.matches, sound_cards()), None)
    known = ((board_of(card), card) for card in sound_cards() if board_of(card).name != PLAIN)
    return next(known, (boards()[PLAIN], None))


def _loudspeaker_elsewhere() -> str:
    """For a board with no output. ALSA's default is card 0, which may well be HDMI or the board itself."""
    able = [card for card in sound_cards() if card.plays]
    found = [card for card in able if card.usb_id] + [c for c in able if c.id == "Headphones" and c.number]
    return f"hw:{found[0].id}" if found else ""


def wire(audio: AudioSettings, board: Board, card: Card | None) -> Wiring:
    own = f"hw:{card.id}" if card and board.name != PLAIN else ""
    output = audio.output or (own if board.plays else _loudspeaker_elsewhere())
    loopback = audio.loopback_channels or board.loopback
    reference: Reference = "loopback" if audio.loopback_channels else board.reference
    if audio.reference != "auto":
        reference = audio.reference
    if reference == "loopback" and not loopback:
        raise CardError('audio.reference is "loopback", so audio.loopback_channels must say which they are')

    warnings = []
    plays_on, _ = card_named(output) or (None, None)
    if own and plays_on not in (None, card) and reference != "software":
        reference = "software"
        warnings.append(
            f"playback goes to {output}, so the {board.title} never sees it and its echo reference is dead; "
            f"the software reference is used instead. For the best results use {board.loudspeaker} "
            "and remove audio.output"
        )

    microphones = board.microphones
    if board.processed is not None and (reference == "none" or not microphones):
        microphones = (board.processed,)
    if audio.microphone_channel is not None:
        microphones = (audio.microphone_channel,)
    needed = max((*microphones, *loopback)) + 1
    channels = audio.channels or max(board.capture_channels, needed)
    if channels < needed:
        raise CardError(f"audio.channels is {channels}, but the {board.title} needs {needed}; remove it")
    microphones = tuple(m for m in microphones if m not in loopback) or (min(set(range(33)) - {*loopback}),)
    return Wiring(
        board=board.name,
        input=audio.input or own,
        output=output,
        input_rate=audio.input_rate or board.rate,
        output_rate=audio.output_rate or 0,
        input_channels=max(channels, microphones[0] + 1),
        output_channels=board.playback_channels if card and plays_on == card else 0,
        microphones=microphones,
        loopback=loopback if reference == "loopback" or board.rotates else (),
        rotates=board.rotates,
        reference=reference,
        flush=board.flush if audio.flush == "auto" else audio.flush,
        buffer_ms=audio.buffer_ms,
        keep_awake=audio.keep_awake,
        mute_switch=board.mute_switch,
        warnings=tuple(warnings),
    )


class Wirer:
    """Once a board has been found it is waited for, so that unplugging it never selects another input."""

    def __init__(self, audio: AudioSettings) -> None:
        self._audio = audio
        self._expected: Board | None = None
        self._chip: ArrayChip | None = None

    def prepare(self) -> Wiring:
        audio = self._audio
        board, card = find_board(audio)
        if board.name != PLAIN:
            self._expected = board
        if self._expected and not card and not audio.input:
            raise CardError(missing(self._expected))
        wiring = wire(audio, board, card)
        if not board.plays and (found := card_named(wiring.output)) and found[0].usb_id:
            self._audio = replace(
                audio, output=wiring.output
            )  # waited for too, or replugging it would be missed
        if card and board.chip != "none" and board.usb_id == card.usb_id:
            if not self._chip or self._chip.board != board:
                self._chip = ArrayChip(board)
            wiring = replace(wiring, chip=self._chip)
        if card and (failed := set_levels(card, {**board.mixer, **audio.mixer})):
            warning = f"could not set {', '.join(failed)} on {card.id}; see `amixer -c {card.id} controls`"
            return replace(wiring, warnings=(*wiring.warnings, warning))
        return wiring


def missing(board: Board) -> str:
    present = ", ".join(card.id for card in sound_cards()) or "none"
    fix = "check its USB cable"
    if board.overlay:
        fix = f"run install.sh again, which checks the {board.overlay} overlay"
    if board.driver:
        fix += f" and the {board.driver} driver; that must be rebuilt after a kernel update"
    return f"the {board.title} is missing (the sound cards present: {present}); {fix}"


def make_card(settings: Settings) -> PyAudioCard:
    """Not yet opened. Which settings make sense depends on the board, so each opening checks them."""
    return PyAudioCard(Wirer(settings.audio).prepare)
