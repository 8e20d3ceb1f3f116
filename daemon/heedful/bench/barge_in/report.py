"""The figures as Markdown tables, which also read well in a terminal."""

from typing import Any

from heedful.bench.barge_in.figures import HEEDFUL, Figures

_ROWS = {
    "errors": "missed plus false stops",
    "missed_requests": "missed requests",
    "missed_commands": "missed commands",
    "missed_stop": '... the one word "stop"',
    "false_backchannels": "false stops on backchannels",
    "false_spontaneous": "... spontaneous",
    "false_read": "... read or acted",
    "false_nonspeech": "false stops on other sounds",
    "yield_request": "time to yield to a request",
    "yield_stop": 'time to yield to "stop"',
    "stop_request": "time to stop for a request",
    "silence_after_stop": 'silence after the end of "stop"',
    "volume_back": "volume back after an ignored sound",
    "request_error_percent": "request word error, %",
    "request_error_alone_percent": "... with no reply playing",
    "heard_unplayed": "words stored but not played",
    "played_unheard": "words played but not stored as heard",
    "gaps": "gaps inside a sentence",
}
_COMPARED = {
    "errors": "errors",
    "missed": "missed",
    "false_stops": "false stops",
    "yield_request": "yields to a request",
    "stop_request": "stops for it",
}


def tables(figures: Figures, setup: dict[str, Any]) -> str:
    described = "; ".join(
        f"{key.replace('_', ' ')}: {value}" for key, value in setup.items() if key != "settings"
    )
    sections = [
        f"{described}.\nShares are count/total, percent [95 % interval]. Times are median / 90th percentile."
    ]
    if conditions := figures["interruptions"]:
        rows = [
            [label, *(rules[HEEDFUL][key] for rules in conditions.values())] for key, label in _ROWS.items()
        ]
        sections.append(_table([HEEDFUL, *conditions], rows))
    for name, rules in conditions.items():
        if len(rules) > 1:
            rows = [[rule, *(values[key] for key in _COMPARED)] for rule, values in rules.items()]
            sections.append(_table([f"{name}, against rebuilt rules", *_COMPARED.values()], rows))
    if no_user := figures["no_user"]:
        labels = {"ducks": "ducks", "ducked_percent": "time ducked, %"}
        rows = [[label, *(part[key] for part in no_user.values())] for key, label in labels.items()]
        for rule in dict.fromkeys(rule for part in no_user.values() for rule in part["stops"]):
            rows.append([f"stops: {rule}", *(part["stops"].get(rule) for part in no_user.values())])
        sections.append(_table(["no user", *no_user], rows))
    if known := figures.get("known_voice"):
        rows = [
            [_ROWS[key], *(room[key] for room in known.values())]
            for key in ("missed_requests", "missed_commands", "stop_request")
        ]
        sections.append(_table(["the caller's voice is known", *known], rows))
    if answered := figures.get("overheard_answered"):
        sections.append(_table(["another person, after a reply", "clips"], [["answered", answered]]))
    if figures["wake_missed"] or figures["false_wakes"]:
        rows = [[f"missed, {name}", value] for name, value in figures["wake_missed"].items()]
        rows.append(
            [f"false wakes in {figures['false_wakes_minutes']} min of other clips", figures["false_wakes"]]
        )
        sections.append(_table(["wake word", "clips"], rows))
    return "\n\n".join(sections) + "\n"


def _cell(value: Any) -> str:
    if not isinstance(value, dict):
        return "-" if value is None else str(value)
    if "stops" in value:
        return f"{value['stops']} in {value['minutes']:g} min"
    if "count" in value:
        low, high = value["interval"]
        return f"{value['count']}/{value['of']}, {value['percent']} % [{low:.0f}-{high:.0f}]"
    return " / ".join(
        "never" if value[key] is None else f"{value[key]} ms" for key in ("median_ms", "p90_ms")
    )


def _table(heading: list[str], rows: list[list[Any]]) -> str:
    cells = [heading, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)
