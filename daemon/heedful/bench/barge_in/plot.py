"""Time to yield against errors: the corner at the bottom left is the one to be in."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from heedful.bench.barge_in.figures import HEEDFUL, Figures

_COLOURS = ("#d55e00", "#0072b2", "#56b4e9", "#009e73", "#cc79a7", "#e69f00", "#666666")
_MARKERS = {"board": "P", "normal": "o", "loud": "^", "noisy": "s", "far": "D", "tv": "X"}


def save_plot(conditions: Figures, recogniser: str, path: Path) -> None:
    points = [
        (rule, condition, (values["yield_request"] or {}).get("median_ms"), values["errors"]["percent"])
        for condition, rules in conditions.items()
        for rule, values in rules.items()
    ]
    colours = dict(zip(dict.fromkeys(rule for rule, *_ in points), _COLOURS, strict=False))
    slowest = max([400, *(ms for _, _, ms, _ in points if ms is not None)])
    step = 200 * -(-slowest // 1400)
    ticks = list(range(0, slowest + step, step))
    never = ticks[-1] + step

    figure = Figure(figsize=(8.5, 4.6), dpi=130, layout="constrained")
    axes = figure.subplots()
    for rule, condition, ms, errors in points:
        ours = rule == HEEDFUL
        axes.scatter(
            never if ms is None else ms,
            errors,
            s=90 if ours else 50,
            color=colours[rule],
            marker=_MARKERS[condition],
            edgecolors="white",
            linewidths=0.6,
            zorder=3 + ours,
            clip_on=False,
        )
    axes.set_xticks([*ticks, never], [*map(str, ticks), "never"])
    axes.set_xlim(0, never + step / 3)
    axes.set_ylim(bottom=0)
    axes.set_xlabel("Median time to yield to a request (ms)")
    axes.set_ylabel("Missed plus false stops (% of trials)")
    axes.set_title(f"Barge-in on real recordings in simulated rooms ({recogniser})", loc="left", fontsize=11)
    axes.grid(color="#e6e6e6")
    axes.spines[["top", "right"]].set_visible(False)
    rules = [Line2D([], [], color=colour, linewidth=6, label=rule) for rule, colour in colours.items()]
    shapes = [
        Line2D([], [], color="black", marker=_MARKERS[name], linestyle="", label=name) for name in conditions
    ]
    figure.legend(handles=rules, loc="outside right upper", frameon=False, title="heedful and rebuilt rules")
    figure.legend(handles=shapes, loc="outside right lower", frameon=False, title="Condition", ncols=2)
    figure.savefig(path)
