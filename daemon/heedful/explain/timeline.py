"""One HTML page that needs no other file and no network."""

import base64
import io
import math
from html import escape
from pathlib import Path
from string import Template

import numpy as np
import soundfile

from heedful.audio.samples import RATE, to_pcm16
from heedful.explain.account import Account, Partial
from heedful.explain.narration import Passage
from heedful.explain.sources import Evidence

MAX_SECONDS = 900
_MARGIN_S = 1.5
_FLOOR_DB = -70
_GAP_S = 0.1
_PARTIAL_ROWS = 4


def page(evidence: Evidence, passages: list[Passage]) -> str:
    account = evidence.account
    end = account.end + _MARGIN_S
    start = math.floor(max(0.0, account.start - _MARGIN_S, end - MAX_SECONDS))
    levels = evidence.levels[(evidence.levels[:, 0] >= start) & (evidence.levels[:, 0] <= end)]
    heights = np.column_stack([1 - levels[:, 1:3] / _FLOOR_DB, levels[:, 3]]).clip(0, 1)
    room, speaker, speech = (_area(levels[:, 0] - start, column, end - start) for column in heights.T)
    lanes = [
        ("axis", "Seconds", "".join(_mark("tick", t, text=str(t)) for t in range(start, math.ceil(end)))),
        ("speaker", "Loudspeaker", speaker + _ducks(account)),
        ("words", "Its words", _words(account)),
        ("room", evidence.room, room),
        ("speech", "Speech", speech + _utterances(account)),
        ("partials", "Recognised", _partials(account)),
        ("verdicts", "Verdicts", _verdicts(account)),
    ]
    return Template(Path(__file__).with_name("timeline.html").read_text(encoding="utf-8")).substitute(
        name=escape(evidence.name),
        start=start,
        length=round(end - start, 3),
        audio=_audio(evidence, start, end),
        lanes="\n".join(
            f'<div class="lane {kind}"><h3>{label}</h3><div class="track">{marks}</div></div>'
            for kind, label, marks in lanes
        ),
        passages="\n".join(map(_passage, passages)),
    )


def _mark(kind: str, t: float, end: float | None = None, text: str = "", row: int = 0, hint: str = "") -> str:
    style = f"--t:{t:.3f};--row:{row}" + ("" if end is None else f";--seconds:{end - t:.3f}")
    title = escape(f"{t:.2f} s: {hint or text}")
    return f'<span class="{escape(kind)}" style="{style}" title="{title}">{escape(text)}</span>'


def _area(times: np.ndarray, heights: np.ndarray, length_s: float) -> str:
    """The daemon keeps no levels while it is idle, so there are gaps."""
    runs = np.split(np.column_stack([times, heights]), np.flatnonzero(np.diff(times) > _GAP_S) + 1)
    path = "".join(
        f"M{run[0, 0]:.3f} 1" + "".join(f"L{t:.3f} {1 - height:.2f}" for t, height in run) + "V1Z"
        for run in runs
        if len(run)
    )
    return f'<svg viewBox="0 0 {length_s:.3f} 1" preserveAspectRatio="none"><path d="{path}"/></svg>'


def _ducks(account: Account) -> str:
    return "".join(_mark("duck", duck.start, duck.end or account.end, "lowered") for duck in account.ducks)


def _words(account: Account) -> str:
    return "".join(
        _mark(f"word {word.part}", word.start, word.end, word.text, row=int(word.part == "unheard"))
        for reply in account.replies
        for word in reply.words
    )


def _utterances(account: Account) -> str:
    return "".join(
        _mark(
            "utterance",
            each.start,
            each.end or account.end,
            "wake word" * each.woke,
            hint="taken as one utterance",
        )
        for each in account.utterances
    )


def _partials(account: Account) -> str:
    shown: list[Partial] = []
    for utterance in account.utterances:
        partials = utterance.partials
        shown += [now for n, now in enumerate(partials) if n == 0 or now.text != partials[n - 1].text]
    marks = []
    for n, partial in enumerate(shown):
        sound = "".join(f"; {name} {share:.0%}" for name, share in partial.sound.items())
        next_in_row = shown[n + _PARTIAL_ROWS].t if n + _PARTIAL_ROWS < len(shown) else None
        text = partial.text or "(no words)"
        marks.append(_mark("label", partial.t, next_in_row, text, n % _PARTIAL_ROWS, text + sound))
    return "".join(marks)


def _verdicts(account: Account) -> str:
    verdicts = [verdict for utterance in account.utterances for verdict in utterance.verdicts]
    decided = [verdict for verdict in verdicts if verdict.verdict != "undecided"]
    return "".join(
        [
            *(
                _mark("label undecided", v.t, hint=f"undecided: {v.reason}")
                for v in verdicts
                if v not in decided
            ),
            *(
                _mark(f"label {v.verdict}", v.t, None, f"{v.verdict}: {v.reason}", n % 2)
                for n, v in enumerate(decided)
            ),
        ]
    )


def _audio(evidence: Evidence, start: float, end: float) -> str:
    if evidence.microphone is None or not len(
        part := evidence.microphone[int(start * RATE) : int(end * RATE)]
    ):
        return "<p>There is no audio. The running speaker keeps none.</p>"
    file = io.BytesIO()
    soundfile.write(file, to_pcm16(part * (0.9 / max(float(np.abs(part).max()), 0.05))), RATE, format="FLAC")
    source = f"data:audio/flac;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<audio controls aria-label="What the microphone heard" src="{source}"></audio>'


def _passage(passage: Passage) -> str:
    lines = "".join(f"<p>{escape(line)}</p>" for line in passage.lines)
    time = f'<button data-t="{passage.t:.3f}">{passage.t:.2f} s</button>'
    return f"<li>{time}<div><h3>{escape(passage.heading)}</h3>{lines}</div></li>"
