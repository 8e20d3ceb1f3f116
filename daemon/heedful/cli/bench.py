"""`heedful bench`: the barge-in benchmark, or with `speed`, `understanding` or `music` one of the others."""

import argparse
import hashlib
import json
import os
import platform
import shutil
import sys
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from heedful import __version__
from heedful.bench.barge_in.conditions import CONDITIONS
from heedful.bench.barge_in.corpus import Corpus, read_corpus
from heedful.bench.barge_in.figures import Figures, summarise
from heedful.bench.barge_in.plan import Selection, plan, possible
from heedful.bench.barge_in.report import tables
from heedful.bench.barge_in.rig import Rig, Variant, harmless
from heedful.bench.barge_in.runner import TRIALS, run_trials
from heedful.bench.music.suite import measure_music
from heedful.bench.speed.suite import measure_speed
from heedful.bench.understanding import suite
from heedful.bench.understanding.by_ear import Listener
from heedful.bench.understanding.rows import read_rows, sample
from heedful.bench.understanding.scoring import is_supported
from heedful.config.settings import Settings, load_settings
from heedful.conversation.policy import PRESETS
from heedful.errors import HeedfulError

_ROWS_OF_AN_INTENT = 150
_QUICK_CLIPS = 12
_QUICK_MINUTES = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "corpus",
        nargs="?",
        help="a folder with manifest.csv (default: HEEDFUL_CORPUS); or the word `speed` for latency, CPU "
        "and memory, which takes only --out and --quick; or `understanding` or `music`, with a FILE",
    )
    add(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a CSV file of requests, with `text` and `intent` or `due`; for `music`, a folder of songs",
    )
    add("--spoken", type=_count, metavar="N", help="understanding: also speak so many supported requests")
    add("--out", type=Path, default=Path("out/bench"), metavar="DIR", help="default: out/bench")
    add("--resume", action="store_true", help="keep the trials that DIR already holds")
    add("--jobs", type=_count, default=1, metavar="N", help="processes; each needs about 400 MB")
    add(
        "--keep-failures", action="store_true", help="save failed trials in DIR/failures, for heedful explain"
    )

    add = parser.add_argument_group("which trials").add_argument
    add("--half", choices=["report", "tune", "all"], help="of the speakers (default: report)")
    add("--quick", action="store_true", help="a few minutes' worth of the tuning half")
    add("--parts", nargs="+", choices=Selection.parts, default=Selection.parts)
    add("--conditions", nargs="+", choices=list(CONDITIONS), default=list(CONDITIONS))
    add(
        "--limit",
        type=_count,
        metavar="N",
        help="clips of each kind, or requests of each supported intent (default: 150)",
    )
    add("--minutes", type=_count, metavar="N", help="of each run with no user (default: 60 own voice, 15 tv)")
    add("--clips", default="*", metavar="PATTERN", help="only the clips whose path matches")
    add("--no-baselines", action="store_true", help="skip the peers' rules, which halves the time")

    add = parser.add_argument_group("what is measured").add_argument
    add("--preset", choices=list(PRESETS), help="in place of conversation.barge_in")
    add("--cpu-factor", type=_factor, default=1.0, metavar="X", help="multiply the models' time")
    add("--vosk-timing", action="store_true", help="hold Moonshine's words to Vosk's timing and format")
    add("--steady", action="store_true", help="charge fixed costs, so that every run gives the same result")
    add("--seed", type=int, default=0, help="other replies, rooms and moments")


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 100_000:
        raise argparse.ArgumentTypeError("use a whole number from 1 to 100000")
    return int(text)


def _factor(text: str) -> float:
    if not 0.1 <= float(text) <= 50:
        raise argparse.ArgumentTypeError("use a number from 0.1 to 50")
    return float(text)


def run(arguments: argparse.Namespace) -> int:
    if (arguments.corpus in ("understanding", "music")) != bool(arguments.file):
        raise HeedfulError("a FILE goes with `understanding` or `music`: heedful bench understanding FILE")
    others = {"speed": _speed, "understanding": _understanding, "music": _music}
    return others.get(arguments.corpus, _barge_in)(arguments)


def _music(arguments: argparse.Namespace) -> int:
    settings, folder = _settings(arguments), os.environ.get("HEEDFUL_CORPUS")
    if not folder:
        raise HeedfulError("set HEEDFUL_CORPUS to a folder of speech; docs/benchmark.md describes one")
    quick = arguments.quick
    corpus = read_corpus(Path(folder), settings.language, arguments.half or ("tune" if quick else "report"))
    limit = arguments.limit or (_QUICK_CLIPS if quick else None)
    minutes = arguments.minutes or (_QUICK_MINUTES if quick else 60)
    for line in measure_music(settings, corpus, arguments.file, limit, minutes, arguments.seed):
        print(line, flush=True)
    return 0


def _understanding(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments.config)
    rows = read_rows(arguments.file, settings.language)
    ours = sample(
        [row for row in rows if is_supported(row, settings.language) and not row.due],
        arguments.limit or _ROWS_OF_AN_INTENT,
    )
    trials = suite.run_trials(
        settings, [*ours, *(row for row in rows if row.due or not is_supported(row, settings.language))]
    )
    print(*suite.by_intent(trials), *suite.report(trials), sep="\n", flush=True)
    saved = {"figures": suite.figures(trials), "trials": [trial.as_json() for trial in trials]}
    if arguments.spoken and (chosen := (ours or rows)[: arguments.spoken]):
        print(
            "\nThe rows that will be spoken, typed:",
            *suite.report(suite.run_trials(settings, chosen)),
            sep="\n",
        )
        spoken = suite.run_trials(settings, chosen, Listener(settings).heard)
        print("\nSpoken:", *suite.report(spoken), sep="\n")
        saved |= {"spoken_figures": suite.figures(spoken), "spoken": [trial.as_json() for trial in spoken]}
    arguments.out.mkdir(parents=True, exist_ok=True)
    (path := arguments.out / "understanding.json").write_text(json.dumps(saved, indent=1) + "\n")
    print(f"Every reading is in {path}")
    return 0


def _speed(arguments: argparse.Namespace) -> int:
    arguments.out.mkdir(parents=True, exist_ok=True)
    corpus = os.environ.get("HEEDFUL_CORPUS")
    figures = []
    for figure in measure_speed(arguments.config, Path(corpus) if corpus else None, arguments.quick):
        print(figure, flush=True)
        figures.append(figure.as_json())
    (arguments.out / "speed.json").write_text(json.dumps(figures, indent=1) + "\n")
    print(f"Saved in {arguments.out / 'speed.json'}")
    return 0


def _barge_in(arguments: argparse.Namespace) -> int:
    settings = _settings(arguments)
    folder = arguments.corpus or os.environ.get("HEEDFUL_CORPUS")
    if not folder:
        raise HeedfulError("name a corpus folder, or set HEEDFUL_CORPUS; docs/benchmark.md describes one")
    quick, out = arguments.quick, arguments.out
    corpus = read_corpus(Path(folder), settings.language, arguments.half or ("tune" if quick else "report"))
    selection = Selection(
        tuple(arguments.parts),
        tuple(dict.fromkeys(arguments.conditions)),
        arguments.limit or (_QUICK_CLIPS if quick else None),
        arguments.minutes or (_QUICK_MINUTES if quick else None),
        arguments.clips,
    )
    for name in selection.conditions:
        if not possible(corpus, name):
            print(f"Skipping {name}: the corpus has no {CONDITIONS[name].background} clips.", file=sys.stderr)
    trials = plan(corpus, selection, settings.wake.word)
    if not trials:
        raise HeedfulError(
            f"no clip of the {corpus.half} half fits; try --half all, or check `kind` and `language`"
        )
    variant = Variant(
        arguments.seed,
        arguments.cpu_factor,
        arguments.steady,
        arguments.vosk_timing,
        not arguments.no_baselines,
    )
    out.mkdir(parents=True, exist_ok=True)
    if not arguments.resume and (out / TRIALS).exists():
        shutil.rmtree(out / "failures", ignore_errors=True)
    make_rig = partial(Rig, settings, corpus, variant, out / "failures" if arguments.keep_failures else None)
    rig = make_rig()
    setup = _setup(rig, corpus)
    jobs = min(arguments.jobs, os.cpu_count() or 1)
    records = run_trials(trials, rig, make_rig, jobs, out / TRIALS, setup, arguments.resume)
    _publish(summarise(records), setup, out)
    return 0


def _settings(arguments: argparse.Namespace) -> Settings:
    settings = harmless(load_settings(arguments.config))
    if arguments.preset:
        settings = replace(settings, conversation=replace(settings.conversation, barge_in=arguments.preset))
    if arguments.vosk_timing:
        settings = replace(settings, hearing=replace(settings.hearing, recogniser="moonshine"))
    return settings


def _setup(rig: Rig, corpus: Corpus) -> dict[str, Any]:
    clips = repr([replace(clip, file=Path()) for clip in corpus.clips])
    return {
        "heedful": __version__,
        "machine": platform.machine(),
        "recogniser": rig.engines.recogniser.name,
        "wake_engine": rig.engines.wake_word.name,
        "preset": rig.settings.conversation.barge_in,
        "corpus": hashlib.sha256(clips.encode()).hexdigest()[:8],
        "half": corpus.half,
        **{key: value for key, value in asdict(rig.variant).items() if value is not None},
        "settings": hashlib.sha256(repr(rig.settings).encode()).hexdigest()[:8],
    }


def _publish(figures: Figures, setup: dict[str, Any], out: Path) -> None:
    (out / "results.json").write_text(json.dumps({"setup": setup, **figures}, indent=1) + "\n")
    text = tables(figures, setup)
    (out / "table.md").write_text(text)
    print(text)
    (out / "plot.png").unlink(missing_ok=True)
    if figures["interruptions"]:
        try:
            from heedful.bench.barge_in.plot import save_plot
        except ImportError:
            print("There is no plot, because matplotlib is not installed.", file=sys.stderr)
        else:
            save_plot(figures["interruptions"], setup["recogniser"], out / "plot.png")
    print(f"Saved in {out}")
