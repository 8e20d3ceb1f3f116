"""How well `Voices` tells the user from another person, and from a television."""

import numpy as np

from heedful.audio.samples import RATE, gain

LENGTHS_S = (0.4, 0.8, 1.5)
OTHERS = 4


def equal_error(users, others):
    lines = np.sort(np.concatenate([users, others]))
    return min(max(np.mean(users < line), np.mean(others >= line)) for line in lines)


def _report(title, users, others):
    users, others = (np.nan_to_num(np.array(scores, float), nan=0.5) for scores in (users, others))
    below = "  ".join(
        f"<{at}: {np.mean(users < at):4.0%} {np.mean(others < at):4.0%}" for at in (0.1, 0.2, 0.35, 0.5)
    )
    print(f"{title:32}{len(users):4} users, equal error {equal_error(users, others):4.0%}  {below}")


def _callers(speakers, seconds):
    """Up to 2 s to wake it with, and the end of the same person's speech."""
    for who, speech in speakers.items():
        call = min(2 * RATE, len(speech) - round(seconds * RATE))
        if call >= 1.2 * RATE:
            yield who, speech[:call], speech[-round(seconds * RATE) :]


def another_person(voices, speakers, rooms, rng):
    """Over a reply. The other person is from the same source, and elsewhere in the room."""
    for seconds in LENGTHS_S:
        callers = list(_callers(speakers, seconds))
        stays, moves, others = [], [], []
        for who, call, more in callers:
            place = rooms.place()
            voices.know(rooms.heard(call, place))
            stays.append(voices.likeness(rooms.heard(more, place, True))[0])
            moves.append(voices.likeness(rooms.heard(more, rooms.place(), True))[0])
            alike = [speech for other, _, speech in callers if other != who and other[0] == who[0]]
            for at in rng.permutation(len(alike))[:OTHERS]:
                others.append(voices.likeness(rooms.heard(alike[at], rooms.place(), True))[0])
        _report(f"{seconds} s, the user stays put", stays, others)
        _report(f"{seconds} s, the user has moved", moves, others)


def television(voices, speakers, readers, rooms, rng):
    """It talks before the wake word, and on under all that the user says."""
    for below_db in (0, 6):
        for seconds in LENGTHS_S:
            scores = []
            for _, call, more in _callers(speakers, seconds):
                place = rooms.place()
                talk = rooms.heard(readers[rng.integers(len(readers))], rooms.place(0)) * gain(-below_db)
                under, alone = talk[8 * RATE :][: len(call)], talk[10 * RATE :][: len(more)]
                voices.know(rooms.heard(call, place) + under, talk[: 8 * RATE])
                scores.append(
                    [voices.likeness(rooms.heard(more, place, True) + alone), voices.likeness(alone)]
                )
            same, earlier = np.nan_to_num(np.array(scores, float), nan=0.5).T
            share = same * (1 - earlier) / (same * (1 - earlier) + earlier * (1 - same))
            _report(f"{seconds} s, TV -{below_db} dB, same alone", *same)
            _report(f"{seconds} s, TV -{below_db} dB, both", *share)
