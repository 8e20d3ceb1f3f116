import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from heedful.cli.terminal import add_json_option
from heedful.config.settings import Settings, config_path, load_settings
from heedful.doctor import checks
from heedful.doctor.finding import Finding
from heedful.errors import HeedfulError

_TOPICS = ("config", "models", "storage", "sound", "panel", "machine", "sources", "recognisers", "speed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--acoustic",
        action="store_true",
        help="also play 15 s of test sounds and measure echo, clipping, the flush and the models' speed",
    )
    parser.add_argument("--only", choices=_TOPICS, action="append", help="check only this; may be repeated")
    add_json_option(parser)
    parser.epilog = "Exits with 1 if anything is a fault; warnings alone give 0."


def run(arguments: argparse.Namespace) -> int:
    findings = []
    for finding in _examine(arguments.config, arguments.only or (), arguments.acoustic):
        findings.append(finding)
        if not arguments.json:
            print(f"{finding.verdict:<8}{finding.topic:<13}{finding.text}", flush=True)
    if arguments.json:
        print(json.dumps([asdict(finding) for finding in findings], indent=2))
    elif settings := [finding.setting for finding in findings if finding.setting]:
        print("\nRecommended settings (`a.b` is the key b under the heading [a]):", *settings, sep="\n  ")
    return int(any(finding.verdict == "fault" for finding in findings))


def _examine(config: Path | None, topics: tuple[str, ...], acoustic: bool) -> Iterator[Finding]:
    try:
        settings = load_settings(config)
        topics = topics or _usual_topics(settings)
        doubts = checks.check_config(settings) if "config" in topics else []
    except HeedfulError as error:
        yield Finding("fault", "config", str(error))
        return
    if "config" in topics:
        yield Finding("ok", "config", str(config_path(config) or "no file, so every default applies"))
        yield from doubts
    for topic in (*(topic for topic in _TOPICS[1:] if topic in topics), *["acoustic"] * acoustic):
        try:
            if topic != "speed" or not acoustic:
                yield from _check(topic, settings)
        except (HeedfulError, OSError) as error:
            yield Finding("fault", topic, str(error))


def _usual_topics(settings: Settings) -> tuple[str, ...]:
    """The recognisers are compared only if there are two, and no daemon needs the memory."""
    from heedful.doctor.recognisers import can_compare

    with suppress(HeedfulError):
        if can_compare(settings) and not checks.daemon_status():
            return _TOPICS[:-1]
    return _TOPICS[:-2]


def _check(topic: str, settings: Settings) -> Iterator[Finding]:
    if topic == "recognisers":
        from heedful.doctor.recognisers import compare_recognisers
        from heedful.service.engines import load_engines

        return compare_recognisers(settings, load_engines(settings))
    if topic in ("speed", "acoustic"):
        if topic == "acoustic" and checks.daemon_status():
            raise HeedfulError("the speaker is using the card; stop it first (`sudo systemctl stop heedful`)")
        return _measure(settings, topic == "acoustic")
    if topic == "sources":
        from heedful.doctor.sources import check_sources

        return check_sources(settings)
    return {
        "models": checks.check_models,
        "storage": checks.check_storage,
        "sound": checks.check_sound,
        "panel": checks.check_panel,
        "machine": checks.check_machine,
    }[topic](settings)


def _measure(settings: Settings, acoustic: bool) -> Iterator[Finding]:
    from heedful.doctor.acoustic import measure_sound
    from heedful.doctor.speed import time_hearing, time_voice
    from heedful.service.engines import load_engines

    engines = load_engines(settings)
    speech, finding = time_voice(engines, settings.language)
    yield finding
    yield from time_hearing(settings, engines, speech)
    for own in settings.each_language()[1:]:
        its_speech, finding = time_voice(engines.of(own.language))
        for each in (finding, *time_hearing(own, engines.of(own.language), its_speech)):
            yield replace(each, text=f"{own.language}: {each.text}")
    if acoustic:
        print("Playing test sounds; please keep quiet.", file=sys.stderr)
        yield from measure_sound(settings, speech)
