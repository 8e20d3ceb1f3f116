"""Loads and warms every model once."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from heedful.audio.samples import Samples
from heedful.config.settings import Settings
from heedful.config.word_lists import load_lexicon
from heedful.conversation.events import Sound
from heedful.conversation.policy import PRESETS, Policy
from heedful.hearing.recognisers import Recogniser, for_requests, load_recogniser, load_sound_judge
from heedful.hearing.remote import load_remote
from heedful.hearing.voice_activity import VoiceActivity
from heedful.hearing.voiceprint import Voiceprinter, load_voiceprinter
from heedful.hearing.wake_check import load_wake_check
from heedful.hearing.wake_word import WakeWord, load_wake_word
from heedful.models.runtime import return_free_memory
from heedful.replies.llm.judge import load_judge
from heedful.speaking.piper_voice import load_voice
from heedful.speaking.speech import Voice


@dataclass(frozen=True)
class Engines:
    voice: Voice
    activity: VoiceActivity
    wake_word: WakeWord
    recogniser: Recogniser
    judge_sound: Callable[[Samples], Sound] | None
    remote: Callable[[Samples], str | None] | None = None
    judge_words: Callable[[str, str], bool | None] | None = None
    check_wake: Callable[[Samples], bool] | None = None
    voiceprinter: Voiceprinter | None = None


def load_engines(settings: Settings, steady: bool = False) -> Engines:
    """`steady` fixes the voice's noise, for runs that must repeat exactly."""
    load_lexicon(settings)  # a bad word list should fail before the slow part
    wake_word = load_wake_word(settings.wake)
    recogniser = load_recogniser(settings)
    check_wake = load_wake_check(settings, wake_word, recogniser)
    judge_sound = load_sound_judge(settings, check_wake.moonshine if check_wake else recogniser)
    return_free_memory()  # loading a model takes half as much again as keeping it
    voice = load_voice(settings, steady=steady)
    engines = Engines(
        voice,
        VoiceActivity(settings.models),
        wake_word,
        recogniser,
        judge_sound,
        check_wake=check_wake,
        voiceprinter=load_voiceprinter(settings),
    )
    return_free_memory()
    return _with_servers(engines, settings)


def reload_engines(engines: Engines, old: Settings, new: Settings) -> Engines:
    """Keeps the loaded models when the new settings would load the same ones."""
    sections = ("language", "models", "voice", "wake", "hearing")
    if any(getattr(old, name) != getattr(new, name) for name in sections):
        return load_engines(new)
    load_lexicon(new)
    return _with_servers(engines, new)


def _with_servers(engines: Engines, settings: Settings) -> Engines:
    remote = load_remote(settings)
    return replace(engines, remote=remote.transcribe if remote else None, judge_words=load_judge(settings))


def make_policy(settings: Settings, engines: Engines) -> Policy:
    conversation = settings.conversation
    return Policy(
        load_lexicon(settings),
        PRESETS[conversation.barge_in],
        duck_db=conversation.duck_db,
        follow_up_s=conversation.follow_up_s,
        hold_s=conversation.hold_s,
        max_utterance_s=conversation.max_utterance_s,
        max_turns=conversation.max_turns,
        chime=settings.wake.chime,
        streaming=for_requests(engines.recogniser).streaming,
        model_judge=engines.judge_words is not None,
    )
