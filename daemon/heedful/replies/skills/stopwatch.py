"""A stopwatch. It is a timer of no length, whose time left has gone below zero."""

from dataclasses import asdict, replace

from heedful.languages import say
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Result, Skill, Step
from heedful.store.schedule import Countdown

_KEY = "stopwatch"

skill = Skill.from_language("stopwatch")


@skill.intent()
def start(context: Context) -> Answer:
    watch = _watch(context)
    if watch and watch.paused_left_s is None:
        return read(context)
    return _step("start", 0.0, running=True)


@skill.intent()
def restart(context: Context) -> Answer:
    return _step("start", 0.0, running=True)


@skill.intent()
def stop(context: Context) -> Answer:
    return _step("stop", _run_s(context), running=False) if _watch(context) else say("stopwatch.none")


@skill.intent()
def resume(context: Context) -> Answer:
    return _step("resume", _run_s(context), running=True) if _watch(context) else say("stopwatch.none")


@skill.intent(manner="careful")
def clear(context: Context) -> Answer:
    return _step("clear", None, running=False) if _watch(context) else say("stopwatch.none")


@skill.intent(manner="question")
def read(context: Context) -> Answer:
    if (watch := _watch(context)) is None:
        return say("stopwatch.none")
    key = "stopwatch.running" if watch.paused_left_s is None else "stopwatch.stop_done"
    return say(key, length=phrasing.length(_run_s(context)))


@skill.action("stopwatch.start", "stopwatch.stop", "stopwatch.resume", "stopwatch.clear")
def _set(context: Context, step: Step) -> Result:
    before, run_s = context.recall(_KEY), step.arguments["run_s"]
    watch = None if run_s is None else Countdown.start(context.clock, 0, -run_s)
    if watch and not step.arguments["running"]:
        watch = replace(watch, paused_left_s=-run_s)
    context.remember(_KEY, watch and asdict(watch))
    undo = Step("undo.stopwatch", say("talk.undo"), arguments={"watch": before})
    return Result(say(f"{step.action}_done", length=phrasing.length(run_s or 0)), undo)


@skill.action("undo.stopwatch")
def _undo(context: Context, step: Step) -> str:
    context.remember(_KEY, step.arguments["watch"])
    return say("stopwatch.as_it_was")


def _step(verb: str, run_s: float | None, running: bool) -> Step:
    return Step(f"stopwatch.{verb}", say(f"stopwatch.{verb}"), arguments={"run_s": run_s, "running": running})


def _watch(context: Context) -> Countdown | None:
    return Countdown(**fields) if (fields := context.recall(_KEY)) else None


def _run_s(context: Context) -> float:
    watch = _watch(context)
    return max(0.0, -watch.left_s(context.clock)) if watch else 0.0
