import argparse
import sys
from pathlib import Path

from heedful.config.settings import Settings, load_settings
from heedful.errors import HeedfulError
from heedful.models.catalogue import catalogue, directory, entry, fault
from heedful.models.receipt import NOT_INSTALLED, RECEIPT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["list", "fetch", "verify"], default="list")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="default: fetch what the configuration needs, verify all"
    )
    parser.add_argument(
        "--from",
        dest="local",
        type=Path,
        metavar="FOLDER",
        help="fetch from a folder of downloads or a copy of another machine's models, with no network",
    )
    parser.add_argument(
        "--no-vosk", action="store_true", help="do not try to fetch Vosk's model where Moonshine will do"
    )


def run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments.config)
    for name in arguments.names:
        entry(name)
    if arguments.action == "verify":
        return _verify(arguments.names, settings)
    if arguments.action == "fetch":
        _fetch(arguments, settings)
    else:
        _list(arguments.names or list(catalogue()), settings)
    return 0


def _list(names: list[str], settings: Settings) -> None:
    rows = [("NAME", "STATE", "LANGUAGE", "DOWNLOAD", "LICENCE", "WHAT")]
    for name in names:
        model = entry(name)
        state = {None: "installed", NOT_INSTALLED: "-"}.get(fault(name, settings.models), "damaged")
        rows.append(
            (name, state, model.language or "any", f"{model.megabytes} MB", model.licence, model.summary)
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(f"\nFolder: {directory(settings.models)}")


def _verify(names: list[str], settings: Settings) -> int:
    names = names or [name for name in catalogue() if fault(name, settings.models) != NOT_INSTALLED]
    if not names:
        raise HeedfulError(f"no models in {directory(settings.models)}; run `heedful models fetch`")
    faults = {name: fault(name, settings.models, thorough=True) for name in names}
    for name, problem in faults.items():
        if problem:
            print(f"{name}: {problem}; run `heedful models fetch {name}`")
        else:
            print(_unchecked(name, settings) or f"{name}: ok")
    return int(any(faults.values()))


def _unchecked(name: str, settings: Settings) -> str:
    folder = directory(settings.models) / name
    if (folder / RECEIPT).exists():
        return ""
    return f"{name}: copied by hand, so its hashes are unknown; if it fails, delete {folder} and fetch it"


def _fetch(arguments: argparse.Namespace, settings: Settings) -> None:
    from heedful.models.fetch import essential, fetch, helpful

    if arguments.local and not arguments.local.is_dir():
        raise HeedfulError(f"--from {arguments.local}: no such folder")
    each = settings.each_language()
    names = arguments.names or list(dict.fromkeys(name for own in each for name in essential(own)))
    optional = {name: without for own in each for name, without in helpful(own).items() if name not in names}
    for name in names:
        fetch(name, settings.models, arguments.local)
    for name, without in ({} if arguments.names else optional).items():
        if arguments.no_vosk and entry(name).job == "vosk":
            continue
        try:
            fetch(name, settings.models, arguments.local)
            names.append(name)
        except HeedfulError as error:
            print(
                f"Note: {name} could not be had, so {without}. `heedful models fetch {name}` adds it later."
                f"\n  Cause: {error}",
                file=sys.stderr,
            )
    for note in filter(None, (_unchecked(name, settings) for name in names)):
        print(note, file=sys.stderr)
    print(f"Ready in {directory(settings.models)}: {', '.join(names)}")
