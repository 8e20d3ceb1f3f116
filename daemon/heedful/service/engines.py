"""Loads and warms every model once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from heedful.audio.samples import Samples
from heedful.config.settings import Settings, naming_language
from heedful.config.word_lists import load_lexicon
from heedful.conversation.events import OverTalk, Sound
from heedful.conversation.policy import PRESETS, Policy
from heedful.hearing.recognisers import Recogniser, for_requests, load_recogniser, load_sound_judge
from heedful.hearing.remote import load_remote
from heedful.hearing.talk_spotter import TalkSpotter
from heedful.hearing.voice_activity import VoiceActivity
from heedful.hearing.voiceprint import Voiceprinter, load_voiceprinter
from heedful.hearing.wake_check import load_wake_check
from heedful.hearing.wake_word import WakeWord, load_wake_word
from heedful.languages.wording import JudgeWording, load_wording
from heedful.models.runtime import return_free_memory
from heedful.replies.llm.judge import load_judge
from heedful.speaking.piper_voice import load_voice
from heedful.speaking.polyglot import Polyglot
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
    # By language, for all but the main one. What listens for a voice or a wake word is shared.
    others: Mapping[str, "Engines"] = field(default_factory=dict)
    spot_over_talk: Callable[[Samples], OverTalk] | None = None
    judge_wording: JudgeWording | None = None

    def of(self, language: str) -> "Engines":
        return self.others.get(language, self)


def load_engines(settings: Settings, steady: bool = False) -> Engines:
    """`steady` fixes the voice's noise, for runs that must repeat exactly."""
    return _load(settings, {}, steady)


def reload_engines(engines: Engines, old: Settings, new: Settings) -> Engines:
    """Keeps the loaded models of each language for which the new settings would load the same ones."""
    before = {own.language: _choice_of_models(own) for own in old.each_language()}
    kept = {
        own.language: engines.of(own.language)
        for own in new.each_language()
        if before.get(own.language) == _choice_of_models(own)
    }
    return _load(new, kept, steady=False)


def _choice_of_models(settings: Settings) -> tuple[object, ...]:
    return settings.models, settings.voice, settings.hearing, settings.wake


def _load(settings: Settings, kept: Mapping[str, Engines], steady: bool) -> Engines:
    each = settings.each_language()
    for own in each:
        with naming_language(settings, own):
            load_lexicon(own)  # a bad word list should fail before the slow part
    loaded: dict[str, Engines] = {}
    for own in each:
        with naming_language(settings, own):
            main = loaded.get(settings.language)
            loaded[own.language] = _with_servers(kept.get(own.language) or _load_one(own, main, steady), own)
    voices = {
        code: its.voice.own if isinstance(its.voice, Polyglot) else its.voice for code, its in loaded.items()
    }
    for code, its in loaded.items():
        loaded[code] = replace(its, voice=Polyglot(code, voices) if len(voices) > 1 else voices[code])
    return replace(loaded.pop(settings.language), others=loaded)


def _load_one(settings: Settings, main: Engines | None, steady: bool) -> Engines:
    wake_word = main.wake_word if main else load_wake_word(settings.wake)
    recogniser = load_recogniser(settings)
    check_wake = load_wake_check(settings, wake_word, recogniser)
    judge_sound = load_sound_judge(settings, check_wake.moonshine if check_wake else recogniser)
    return_free_memory()  # loading a model takes half as much again as keeping it
    voice = load_voice(settings, steady=steady)
    engines = Engines(
        voice,
        main.activity if main else VoiceActivity(settings.models),
        wake_word,
        recogniser,
        judge_sound,
        check_wake=check_wake,
        voiceprinter=main.voiceprinter if main else load_voiceprinter(settings),
        spot_over_talk=TalkSpotter(judge_sound.encoder) if judge_sound else None,
        judge_wording=load_wording(settings.language) if judge_sound else None,
    )
    return_free_memory()
    return engines


def _with_servers(engines: Engines, settings: Settings) -> Engines:
    remote = load_remote(settings)
    transcribe = remote.transcribe if remote else None
    return replace(engines, remote=transcribe, judge_words=load_judge(settings), others={})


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
        language=settings.language,
        wake_words=tuple(w for w in settings.wake.words if settings.language_of(w) == settings.language),
    )
