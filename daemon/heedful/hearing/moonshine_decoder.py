"""Turns the output of Moonshine's encoder into tokens.

A run of the decoder costs much the same for one token as for several. So a draft is checked in a single run,
and rival hearings advance side by side.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from heedful.hearing.runtime import open_session

Frames = NDArray[np.float32]
Cache = dict[str, NDArray[np.float32]]

START, END = 1, 2
_HEADS, _HEAD_SIZE = 8, 36
_RIVALS = 8
_RIVAL_MARGIN = 6.0  # in log probability, below the best


class Decoder:
    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        outputs = [output.name for output in self._session.get_outputs()]
        self._cache_names = [name.replace("present", "past_key_values") for name in outputs[1:]]

    def likeliest(self, frames: Frames, limit: int, draft: list[int]) -> list[int]:
        """The best token at each step. `draft` only saves time, as far as it is right."""
        scores, cache = self._run([[START, *draft]], frames, None)
        choices = scores[0].argmax(axis=1).tolist()
        agreed = next((at for at, token in enumerate(draft) if token != choices[at]), len(draft))
        cache |= {name: past[:, :, : agreed + 1] for name, past in cache.items() if _is_own(name)}
        tokens, token = draft[:agreed], choices[agreed]
        while token != END:
            tokens.append(token)
            if _drop_loop(tokens) or len(tokens) >= limit:
                break
            scores, cache = self._run([[token]], frames, cache)
            token = int(scores[0, -1].argmax())
        return tokens

    def rivals(self, frames: Frames, limit: int) -> list[list[int]]:
        """A beam search: whatever is nearly as likely as the best, best first."""
        beams, odds = [[START]], np.zeros(1)
        cache: Cache | None = None
        ended: list[tuple[float, list[int]]] = []
        while beams and len(beams[0]) <= limit:
            scores, cache = self._run([beam[-1:] for beam in beams], frames, cache)
            totals = odds[:, None] + _log_softmax(scores[:, -1])
            floor = max([totals.max(), *(total for total, _ in ended)]) - _RIVAL_MARGIN
            rows, tokens = np.nonzero(totals >= floor)
            ends = tokens == END
            ended += [(totals[row, END], beams[row][1:]) for row in rows[ends]]
            rows, tokens = rows[~ends], tokens[~ends]
            best = np.argsort(-totals[rows, tokens])[:_RIVALS]
            rows, tokens = rows[best], tokens[best]
            beams = [[*beams[row], int(token)] for row, token in zip(rows, tokens, strict=True)]
            odds = totals[rows, tokens]
            cache |= {name: past[rows] for name, past in cache.items() if _is_own(name)}
        ended.sort(reverse=True)
        self.odds = [total for total, _ in ended]
        return [tokens for total, tokens in ended if total >= ended[0][0] - _RIVAL_MARGIN]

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
