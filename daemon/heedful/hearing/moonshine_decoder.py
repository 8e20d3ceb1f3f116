"""Turns the output of Moonshine's encoder into tokens.

A run of the decoder costs much the same for one token as for several. So a draft is checked in a single run,
and rival hearings advance side by side.
"""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from heedful.models.runtime import open_session

Frames = NDArray[np.float32]
Cache = dict[str, NDArray[np.float32]]

START, END, FIRST_SPECIAL = 1, 2, 32_000
_HEADS, _HEAD_SIZE = 8, 36
_RIVALS = 8
_FAR_BEHIND = 6.0
_NOT_LETTERS = re.compile(rb"[^a-z0-9]")


class Decoder:
    def __init__(self, path: Path, pieces: list[bytes]) -> None:
        self._pieces = pieces
        self._session = open_session(path)
        outputs = [output.name for output in self._session.get_outputs()]
        self._cache_names = [name.replace("present", "past_key_values") for name in outputs[1:]]

    def likeliest(self, frames: Frames, limit: int, draft: list[int]) -> tuple[list[int], list[float]]:
        """The best token at each step, and by how much it led, in log probability.
        `draft` only saves time, as far as it is right."""
        scores, cache = self._run([[START, *draft]], frames, None)
        choices = scores[0].argmax(axis=1).tolist()
        agreed = next((at for at, token in enumerate(draft) if token != choices[at]), len(draft))
        cache |= {name: past[:, :, : agreed + 1] for name, past in cache.items() if _is_own(name)}
        tokens, token = draft[:agreed], choices[agreed]
        leads = list(map(self._lead, scores[0, : agreed + 1]))
        while token != END:
            tokens.append(token)
            if _drop_loop(tokens) or len(tokens) >= limit:
                break
            scores, cache = self._run([[token]], frames, cache)
            token = int(scores[0, -1].argmax())
            leads.append(self._lead(scores[0, -1]))
        return tokens, leads[: len(tokens)]

    def rivals(
        self, frames: Frames, limit: int, reach: float, opening: list[int]
    ) -> list[tuple[list[int], float]]:
        """A beam search on from `opening`: all within `reach` of the best, and how far behind."""
        beams, odds = [[START, *opening]], np.zeros(1)
        cache: Cache | None = None
        ended: list[tuple[float, list[int]]] = []
        while beams and len(beams[0]) <= limit:
            scores, cache = self._run([beam[-1:] for beam in beams] if cache else beams, frames, cache)
            totals = odds[:, None] + _log_softmax(scores[:, -1])
            floor = max([totals.max(), *(total for total, _ in ended)]) - reach
            rows, tokens = np.nonzero(totals >= floor)
            ends = tokens == END
            ended += [(totals[row, END], beams[row][1:]) for row in rows[ends]]
            rows, tokens = rows[~ends], tokens[~ends]
            # Of those that differ only in capitals, the best stands for all.
            distinct: dict[tuple[bytes, ...], int] = {}
            for at in np.argsort(-totals[rows, tokens])[: 2 * _RIVALS]:
                distinct.setdefault(tuple(map(self._letters, [*beams[rows[at]], tokens[at]])), at)
            best = list(distinct.values())[:_RIVALS]
            rows, tokens = rows[best], tokens[best]
            beams = [[*beams[row], int(token)] for row, token in zip(rows, tokens, strict=True)]
            odds = totals[rows, tokens]
            cache |= {name: past[rows] for name, past in cache.items() if _is_own(name)}
        ended.sort(reverse=True)
        return [
            (tokens, float(ended[0][0] - total)) for total, tokens in ended if total >= ended[0][0] - reach
        ]

    def odds(self, frames: Frames, opening: list[int]) -> float:
        """The log probability that the transcript begins with these tokens."""
        scores, _ = self._run([[START, *opening[:-1]]], frames, None)
        return float(_log_softmax(scores[0])[range(len(opening)), opening].sum())

    def odds_of_each(self, frames: Frames, openings: list[list[int]], floor: float) -> list[float]:
        """`odds` for several, which share the run that reads the audio. One is left once below `floor`."""
        first_scores, first_cache = self._run([[START]], frames, None)
        first = _log_softmax(first_scores[0])[0]
        found = []
        for opening in openings:
            odds, cache = float(first[opening[0]]), first_cache
            for token, following in pairwise(opening):
                if odds < floor:
                    break
                scores, cache = self._run([[token]], frames, cache)
                odds += float(_log_softmax(scores[0])[0, following])
            found.append(odds)
        return found

    def _letters(self, token: int) -> bytes:
        return _NOT_LETTERS.sub(b"", self._pieces[token].lower()) if END < token < FIRST_SPECIAL else b""

    def _lead(self, scores: Frames) -> float:
        """Of the best token over the best that spells something else. Punctuation has no rival."""
        near = np.flatnonzero(scores > scores.max() - _FAR_BEHIND)
        best, *others = near[np.argsort(-scores[near])]
        letters = self._letters(best)
        rivals = (token for token in others if letters and self._letters(token) not in (letters, b""))
        return next((float(scores[best] - scores[token]) for token in rivals), _FAR_BEHIND)

    def _run(self, tokens: list[list[int]], frames: Frames, cache: Cache | None) -> tuple[Frames, Cache]:
        inputs = {
            "input_ids": np.array(tokens, np.int64),
            "encoder_hidden_states": frames[None],
            "encoder_attention_mask": np.ones((1, 1), np.int64),  # nothing is padded, so one value broadcasts
            "use_cache_branch": np.array([cache is not None]),
        }
        past = cache or dict.fromkeys(self._cache_names, np.zeros((1, _HEADS, 0, _HEAD_SIZE), np.float32))
        scores, *present = self._session.run(None, inputs | past)
        # After the first run the decoder gives back only placeholders for the encoder's part.
        fresh = zip(self._cache_names, present, strict=True)
        return scores, past | {name: value for name, value in fresh if not cache or _is_own(name)}


def _is_own(cache_name: str) -> bool:
    """Whether that part of the cache is about the tokens so far, and not about the audio."""
    return ".decoder." in cache_name


def _log_softmax(scores: Frames) -> Frames:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))


def _drop_loop(tokens: list[int]) -> bool:
    """On a cut-off word or a cough the model repeats itself. Keeps one round of such a loop."""
    for length in range(2, len(tokens) // 2 + 1):
        rounds = 2 if length >= 5 else 4  # short repeats can be real: "no, no, no" or "10000"
        if len(set(tokens[-length:])) > 1 and tokens[-length * rounds :] == tokens[-length:] * rounds:
            del tokens[-length * (rounds - 1) :]
            return True
    return False
