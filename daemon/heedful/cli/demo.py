import argparse
from dataclasses import replace
from pathlib import Path

from heedful.audio.files import write_audio
from heedful.audio.samples import gain
from heedful.bench.demo import Actor, order_desk
from heedful.bench.replay import Replayer, Run
from heedful.config.settings import Settings, load_settings
from heedful.conversation.notes import Note
from heedful.models.catalogue import SCENE_VOICE
from heedful.models.fetch import essential, fetch_missing
from heedful.service.engines import load_engines
from heedful.speaking.piper_voice import load_voice

_USER_BOOST_DB = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("out/demo"), metavar="DIR", help="default: out/demo")


def run(arguments: argparse.Namespace) -> int:
    own = load_settings(arguments.config)
    # The story needs English, the usual wake word and the order desk, and none of the owner's servers.
    settings = Settings(
        models=own.models, hearing=own.hearing if own.language == "en" else Settings().hearing
    )
    settings = replace(settings, skills=replace(settings.skills, folders=(order_desk(),)))
    arguments.out.mkdir(parents=True, exist_ok=True)
    fetch_missing([*essential(settings), SCENE_VOICE], settings.models)
    engines = load_engines(settings, steady=True)
    print(f"A simulated room; the user is a second voice. Recogniser: {engines.recogniser.name}.\n")
    actor = Actor(
        load_voice(settings, SCENE_VOICE, steady=True), lambda t, text: _show(t, f"USER     {text}")
    )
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
    return 0


def _show(t: float, line: str) -> None:
    print(f"{t:6.2f} s  {line}", flush=True)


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
            return f"HEEDFUL  {fields['text']['heard']} {fields['text']['talked_over']} -- falls silent"
        case "reply_finished":
            return "HEEDFUL  " + " ".join(word for word, _, _ in fields["words"])
    return None
