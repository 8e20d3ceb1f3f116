"""From trials to figures: shares with 95 % intervals, and times with their median and 90th percentile."""

import math
from collections.abc import Iterable
from typing import Any

from heedful.bench.barge_in.corpus import SHOULD_NOT_STOP
from heedful.bench.barge_in.trials import Record, outcome
from heedful.conversation.lexicon import tokens

Figures = dict[str, Any]

HEEDFUL = "heedful"
_Z = 1.96


def share(flags: Iterable[bool]) -> Figures | None:
    """With Wilson's interval."""
    values = list(flags)
    if not values:
        return None
    count, total = sum(values), len(values)
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    interval = [round(100 * max(0, centre - reach), 1), round(100 * (centre + reach), 1)]
    return {"count": count, "of": total, "percent": round(100 * count / total, 1), "interval": interval}


def times(seconds: Iterable[float]) -> Figures | None:
    """A miss is an infinite time, which JSON gets as null."""
    ordered = sorted(seconds)
    if not ordered:
        return None

    def percentile(part: float) -> int | None:
        value = ordered[math.ceil(part * len(ordered)) - 1]
        return round(1000 * value) if math.isfinite(value) else None

    return {"median_ms": percentile(0.5), "p90_ms": percentile(0.9), "of": len(ordered)}


def summarise(records: list[Record]) -> Figures:
    parts = _grouped(records, "part")
    conditions = _grouped(parts.get("interruptions", []), "condition")
    others = parts.get("false wakes", [])
    return {
        "interruptions": {name: _condition(trials) for name, trials in conditions.items()},
        "no_user": {
            part: _no_user(parts[part])
            for part in ("own voice", "device echo", "tv", "loud tv")
            if part in parts
        },
        "known_voice": {
            name: _known(trials)
            for name, trials in _grouped(parts.get("known voice", []), "condition").items()
        },
        "overheard_answered": _wrong(parts.get("overheard", [])),
        "wake_missed": {
            name: _wrong(trials) for name, trials in _grouped(parts.get("wake", []), "condition").items()
        },
        "false_wakes": _wrong(others),
        "false_wakes_minutes": round(sum(record["seconds"] for record in others) / 60, 1),
    }


def _grouped(records: list[Record], key: str) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record[key], []).append(record)
    return groups


def _wrong(trials: Iterable[Record]) -> Figures | None:
    return share(trial["outcome"] != "right" for trial in trials)


def _known(trials: list[Record]) -> Figures:
    kinds = _grouped(trials, "kind")
    requests = kinds.get("request", [])
    return {
        "missed_requests": _wrong(requests),
        "missed_commands": _wrong(kinds.get("command", [])),
        "stop_request": times(
            t["stopped_at"] - t["onset"] if t["outcome"] == "right" else math.inf for t in requests
        ),
    }


def _condition(trials: list[Record]) -> Figures:
    rules = {HEEDFUL: _rule(trials) | _beyond_stopping(trials)}
    for name in trials[0].get("baselines", ()):
        rules[name] = _rule([_as_ruled_by(name, trial) for trial in trials])
    return rules


def _as_ruled_by(name: str, trial: Record) -> Record:
    at = trial["baselines"][name]
    result = outcome(trial["kind"], at, trial["onset"], trial["offset"])
    return trial | {"outcome": result, "stopped_at": at, "yielded_at": at}


def _rule(trials: list[Record]) -> Figures:
    kinds = _grouped(trials, "kind")
    requests, commands, backchannels = (kinds.get(kind, []) for kind in ("request", "command", "backchannel"))
    stops = [trial for trial in commands if tokens(trial["text"]) == ("stop",)]

    def delay(chosen: list[Record], until: str, since: str = "onset") -> Figures | None:
        return times(t[until] - t[since] if t["outcome"] == "right" else math.inf for t in chosen)

    return {
        "errors": _wrong(trials),
        "missed": _wrong(requests + commands),
        "missed_requests": _wrong(requests),
        "missed_commands": _wrong(commands),
        "missed_stop": _wrong(stops),
        "false_stops": _wrong(trial for trial in trials if trial["kind"] in SHOULD_NOT_STOP),
        "false_backchannels": _wrong(backchannels),
        "false_spontaneous": _wrong(trial for trial in backchannels if trial["spontaneous"]),
        "false_read": _wrong(trial for trial in backchannels if not trial["spontaneous"]),
        "false_nonspeech": _wrong(kinds.get("nonspeech", [])),
        "yield_request": delay(requests, "yielded_at"),
        "yield_stop": delay(stops, "yielded_at"),
        "stop_request": delay(requests, "stopped_at"),
        "stop_stop": delay(stops, "stopped_at"),
        "silence_after_stop": delay(stops, "stopped_at", since="offset"),
    }


def _beyond_stopping(trials: list[Record]) -> Figures:
    ducked = [
        t for t in trials if t["kind"] in SHOULD_NOT_STOP and t["outcome"] == "right" and t["restored_at"]
    ]
    words = sum(trial.get("words", 0) for trial in trials)

    def error_rate(key: str) -> float | None:
        return round(100 * sum(trial.get(key, 0) for trial in trials) / words, 1) if words else None

    return {
        "volume_back": times(max(0, trial["restored_at"] - trial["offset"]) for trial in ducked),
        "request_error_percent": error_rate("word_errors"),
        "request_error_alone_percent": error_rate("word_errors_alone"),
        **{key: sum(trial[key] for trial in trials) for key in ("heard_unplayed", "played_unheard", "gaps")},
    }


def _no_user(stretches: list[Record]) -> Figures:
    def stops(count: int, among: list[Record]) -> Figures:
        minutes = sum(stretch["seconds"] for stretch in among) / 60
        return {"stops": count, "minutes": round(minutes, 1), "an_hour": round(60 * count / minutes, 1)}

    rules = {HEEDFUL: stops(sum(len(stretch["stops"]) for stretch in stretches), stretches)}
    compared = [stretch for stretch in stretches if "baselines" in stretch]
    for name in compared[0]["baselines"] if compared else ():
        rules[name] = stops(sum(stretch["baselines"][name] for stretch in compared), compared)
    ducked_s, seconds = (sum(stretch[key] for stretch in stretches) for key in ("ducked_s", "seconds"))
    return {
        "stops": rules,
        "ducks": sum(len(stretch["ducks"]) for stretch in stretches),
        "ducked_percent": round(100 * ducked_s / seconds, 2),
    }
