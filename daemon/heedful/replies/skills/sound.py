"""Volume, speaking rate and the microphone."""

from dataclasses import asdict, replace

from heedful.conversation.exchange import Preferences
from heedful.languages import say
from heedful.replies.skill import Answer, Context, Result, Skill, Step
from heedful.replies.skills.media_actions import music_volume_step
from heedful.store.memory import Memory

_KEY = "preferences"
_BEFORE_SILENCE = "volume.before_silence"
_VOLUME_STEP, _LOWEST_VOLUME = 10, 10
_RATE_STEP, _SLOWEST, _FASTEST = 0.15, 0.55, 1.9

skill = Skill.from_language("sound")


def load_preferences(memory: Memory) -> Preferences:
    return Preferences(**memory.get(_KEY, {}))


def save_preferences(memory: Memory, preferences: Preferences) -> None:
    memory.put(_KEY, asdict(replace(preferences, quiet=False)))


@skill.intent(needs=["level"])
def set_volume(context: Context, level: float) -> Answer:
    """Set the speaker's volume, from 0 to 100."""
    if not 0 <= level <= 100:
        return say("sound.out_of_range")
    if 0 < level < 1:  # "half volume"
        return _volume(context, level * 100)
    louder_by_mistake = context.says("lowering") and level * 10 > _level(context)
    return _volume(
        context, level if context.says("percent") or level > 10 or louder_by_mistake else level * 10
    )


@skill.intent()
def loudest(context: Context) -> Answer:
    return None if context.says("one_word") else _volume(context, 100)


@skill.intent()
def quietest(context: Context) -> Answer:
    return _volume(context, _LOWEST_VOLUME)


@skill.intent()
def half_volume(context: Context) -> Answer:
    return _volume(context, 50)


@skill.intent()
def louder(context: Context, by: float = _VOLUME_STEP) -> Answer:
    return _volume(context, min(100, _level(context) + _points(context, by)))


@skill.intent()
def quieter(context: Context, by: float = _VOLUME_STEP) -> Answer:
    volume = _level(context)
    return _volume(context, max(min(volume, _LOWEST_VOLUME), volume - _points(context, by)))


@skill.intent(manner="question")
def volume(context: Context) -> Answer:
    return say("sound.volume_is", level=_level(context))


@skill.intent()
def faster(context: Context) -> Answer:
    return _rate(_preferences(context).rate + _RATE_STEP)


@skill.intent()
def slower(context: Context) -> Answer:
    return _rate(_preferences(context).rate - _RATE_STEP)


@skill.intent()
def normal_rate(context: Context) -> Answer:
    return _rate(1.0)


@skill.intent(needs=["pace"])
def rate(context: Context, pace: str) -> Answer:
    return faster(context) if pace == "faster" else slower(context)


@skill.intent(manner="careful")
def mute(context: Context) -> Answer:
    return Step("microphone.mute", say("sound.mute"), "microphone", {"muted": True})


@skill.intent(manner="careful")
def silence(context: Context) -> Answer:
    return Step("volume.set", say("sound.silence"), "volume", {"volume": 0})


@skill.intent()
def unmute(context: Context) -> Answer:
    now = _preferences(context)
    if not (now.volume or now.muted):
        return _volume(context, context.recall(_BEFORE_SILENCE, Preferences().volume))
    return Step("microphone.unmute", say("sound.unmute"), "microphone", {"muted": False})


@skill.action("volume.set", "rate.set", "microphone.mute", "microphone.unmute", "undo.preference")
def _set(context: Context, step: Step) -> Result:
    before = _preferences(context)
    (name,) = step.arguments.keys() - {"quiet"}
    after = replace(before, **{name: step.arguments[name]})
    save_preferences(context.store.memory, after)
    if before.volume and not after.volume:
        context.remember(_BEFORE_SILENCE, before.volume)
    if name == "volume":
        text = say("sound.volume", level=after.volume)
    elif name == "rate" and after.rate == 1:
        text = say("sound.normal")
    elif name == "rate":
        text = say("sound.faster") if after.rate > before.rate else say("sound.slower")
    elif after.muted:
        text = say("sound.muted")
    else:
        text = say("sound.unmuted")
    undo = Step("undo.preference", say("talk.undo"), arguments={name: getattr(before, name)})
    return Result(text, None if step.action == undo.action else undo)


def _preferences(context: Context) -> Preferences:
    return load_preferences(context.store.memory)


def _points(context: Context, by: float) -> float:
    """A small number counts steps: "up by two"."""
    return abs(by) * (_VOLUME_STEP if abs(by) < 5 and not context.says("percent") else 1)


def _is_about_music(context: Context) -> bool:
    """While music plays, "louder" means the music, unless the voice is named."""
    playing = context.jukebox is not None and context.jukebox.player.playing
    return playing and _preferences(context).volume > 0 and not context.says("about_the_voice")


def _level(context: Context) -> int:
    return (
        context.jukebox.volume
        if context.jukebox and _is_about_music(context)
        else _preferences(context).volume
    )


def _volume(context: Context, level: float) -> Step:
    if _is_about_music(context):
        return music_volume_step(level)
    return Step("volume.set", say("sound.set_volume", level=round(level)), "volume", {"volume": round(level)})


def _rate(rate: float) -> Answer:
    rate = round(rate, 2)
    if not _SLOWEST <= rate <= _FASTEST:
        return say("sound.fastest") if rate > 1 else say("sound.slowest")
    return Step("rate.set", say("sound.set_rate"), "rate", {"rate": rate})
