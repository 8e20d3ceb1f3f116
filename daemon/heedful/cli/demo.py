import argparse
import re
from dataclasses import replace
from pathlib import Path

from heedful.audio.files import write_audio
from heedful.audio.samples import gain
from heedful.bench.demo import Actor, order_desk
from heedful.bench.replay import Replayer, Run
from heedful.bench.typed_demo import typed
from heedful.bench.user import User, user_voice
from heedful.config.settings import Settings, load_settings
from heedful.conversation.notes import Note
from heedful.languages import DEFAULT
from heedful.languages.demo import Story, story_in
from heedful.models.catalogue import SCENE_VOICE, entry, installed
from heedful.models.fetch import essential, fetch_missing
from heedful.service.engines import load_engines
from heedful.speaking.markup import UNSPACED

_USER_BOOST_DB = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("out/demo"), metavar="DIR", help="default: out/demo")
    parser.add_argument("--language", default=DEFAULT, metavar="CODE", help="en, zh or ko; default: en")
    parser.add_argument("--typed", action="store_true", help="use no models, even if they are installed")


def run(arguments: argparse.Namespace) -> int:
    own = load_settings(arguments.config)
    # The story needs its language, the usual wake word and perhaps a skill, and none of the owner's servers.
    settings = Settings(arguments.language, models=own.models)
    settings = replace(settings, hearing=own.in_language(settings.language).hearing)
    story = story_in(settings.language)
    if story.order_desk:
        settings = replace(settings, skills=replace(settings.skills, folders=(order_desk(),)))
    if not arguments.typed and settings.language == DEFAULT:
        arguments.out.mkdir(parents=True, exist_ok=True)
        fetch_missing([*essential(settings), SCENE_VOICE], settings.models)
    absent = "" if arguments.typed else _absent(settings)
    if arguments.typed or absent:
        print(f"Typed, with the word lists alone judging what is said over a reply.{absent}\n")
        print(*typed(settings, story), sep="\n")
    else:
        _speak(settings, story, arguments)
    return 0


def _absent(settings: Settings) -> str:
    """Other languages' models are too large to fetch unasked."""
    user = user_voice(settings.language)
    needed = dict.fromkeys(filter(None, [*essential(settings), SCENE_VOICE, user]))
    names = [name for name in needed if not installed(name, settings.models)]
    if not names:
        return ""
    fix = f"heedful models fetch {' '.join(names)}"
    if user in names and entry(user).engine == "kokoro":
        fix = "scripts/setup --mandarin-speaker"
    return f"\nTo hear it, run `{fix}` ({sum(entry(name).megabytes for name in names)} MB)."


def _speak(settings: Settings, story: Story, arguments: argparse.Namespace) -> None:
    arguments.out.mkdir(parents=True, exist_ok=True)
    engines = load_engines(settings, steady=True)
    print(f"A simulated room; the user is a second voice. Recogniser: {engines.recogniser.name}.\n")
    actor = Actor(User(settings), lambda t, text: _show(t, f"USER     {text}"), story)
    shown = 0

    def watch(run: Run) -> bool:
        nonlocal shown
        for note in run.notes[shown:]:
            if line := _describe(note):
                _show(note.t, line)
        shown = len(run.notes)
        return actor.watch(run)

    result = Replayer(settings, engines).run(actor.stage, watch=watch)
    user = actor.stage.sounds[: len(result.speaker)] * gain(_USER_BOOST_DB)
    result.save(arguments.out)
    write_audio(arguments.out / "demo.wav", result.speaker + user)
    print("\nWhat it remembers:")
    for turn in result.history:
        print(f"  {turn['role']:<10} {turn['text']}")
        for part in ("talked_over", "unheard"):
            if turn.get(part):
                print(f"  {'':<10} [{part.replace('_', ' ')}: {turn[part]}]")
    print(f"\nListen to {arguments.out / 'demo.wav'}, or see why with `heedful explain {arguments.out}`.")


def _show(t: float, line: str) -> None:
    print(f"{t:6.2f} s  {line}", flush=True)


def _closed_up(text: str) -> str:
    return re.sub(f"(?<=[{UNSPACED}，。、？！]) | (?=[{UNSPACED}])", "", text)


def _describe(note: Note) -> str | None:
    fields = note.fields
    match note.type:
        case "woke":
            return "  wake word"
        case "request":
            return f'  request: "{fields["text"]}"'
        case "reply_started":
            return "  starts to speak"
        case "ducked":
            return "  lowers its voice"
        case "restored":
            return "  talks on at full volume"
        case "verdict" if fields["verdict"] != "undecided":
            return f"  verdict: {fields['verdict']} ({fields['reason']})"
        case "stopped":
            played = f"{fields['text']['heard']} {fields['text']['talked_over']}"
            return f"HEEDFUL  {_closed_up(played)} -- falls silent"
        case "reply_finished":
            return "HEEDFUL  " + _closed_up(" ".join(word for word, _, _ in fields["words"]))
    return None
