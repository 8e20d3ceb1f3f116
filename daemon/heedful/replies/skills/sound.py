"""Volume, speaking rate and the microphone."""

from dataclasses import asdict, replace

from heedful.conversation.exchange import Preferences
from heedful.replies.matching.tokens import words_of
from heedful.replies.skill import Answer, Context, Result, Skill, Step
from heedful.store.memory import Memory

_KEY = "preferences"
_VOLUME_STEP, _LOWEST_VOLUME = 10, 10
_RATE_STEP, _SLOWEST, _FASTEST = 0.15, 0.55, 1.9

skill = Skill(
    "sound",
    "change my volume and speed",
    rules={
        "volume": "([speaker] volume [level]|sound [level]|voice|loudness)",
        "it": "(it|that|yourself|<volume>|speaker)",
        "turn": "(turn|put|bring|crank|pump|bump|knock|take|move|dial)",
        "talk": "(speak|talk|be|go|read|say it|say that)",
        "bit": "[a] [little|tiny] [bit|little|notch|touch|tad|lot|much|more|some|slightly|even|way]",
        "by": "([by] {number:by} [percent|points|steps|notches]|<bit>)",
        "level": "{number:level} [percent|per cent|out of (ten|10)]",
        "rate": "[speaking|speech|talking|voice] (speed|rate|pace)",
        "mic": "(microphone|mic|microphones)",
    },
)


def load_preferences(memory: Memory) -> Preferences:
    return Preferences(**memory.get(_KEY, {}))


def save_preferences(memory: Memory, preferences: Preferences) -> None:
    memory.put(_KEY, asdict(replace(preferences, quiet=False)))


@skill.intent(
    "[set|change|make|adjust|increase|decrease|raise|lower|reduce|drop|<turn> [up|down]] <volume> [up|down]"
    " [to|at] [level] <level>",
    "<turn> <it> (up|down) to <level>",
    "<level> volume",
    "(set|change|adjust) <volume>",
    asks={"level": "To what level, from 1 to 100?"},
    gists=["(volume;(to|at|on) <level>)"],
)
def set_volume(context: Context, level: float) -> Answer:
    """Set the speaker's volume, from 0 to 100."""
    if not 0 <= level <= 100:
        return "The volume goes from 0 to 100."
    if 0 < level < 1:  # "half volume"
        return _volume(level * 100)
    in_percent = not {"percent", "cent"}.isdisjoint(words_of(context.text))
    return _volume(level if in_percent or level > 10 else level * 10)


@skill.intent(
    "[set|make|<turn>] [<it>] [up] [to|at] (max|maximum|full|highest|loudest|top) [volume|blast|level]",
    "[<turn>] <it> (all the way up|up all the way)",
    "as loud as (possible|you can|it goes)",
    gists=["(volume;(max|maximum|full|highest))"],
)
def loudest(context: Context) -> Answer:
    return _volume(100) if len(words_of(context.text)) > 1 else None


@skill.intent(
    "[set|make|<turn>] <it> [down] [to|at] (min|minimum|lowest|quietest|low)",
    "(minimum|lowest) volume",
    "[<turn>] <it> (all the way down|down all the way)",
)
def quietest(context: Context) -> Answer:
    return _volume(_LOWEST_VOLUME)


@skill.intent("[set|<turn>] <volume> [to|at] (half way|halfway|medium)", "medium volume")
def half_volume(context: Context) -> Answer:
    return _volume(50)


@skill.intent(
    "[<turn>] <volume> up <by>",
    "<turn> (<it> up|up [<it>]) <by>",
    "(increase|raise|boost|up|more|higher) <volume> <by>",
    "[make <it>|<volume>|<talk>] <bit> (louder|more loudly) <bit>",
    "[make] <volume> <bit> higher",
    "speak up <bit>",
    "[<it> is|you are] [<bit>] too (quiet|soft)",
    "<volume> is too low",
    "i can (not|barely|hardly) hear [you|that|it] [very well]",
    "(<it> is|you are) <bit> (quiet|soft|faint)",
    gists=[
        "(volume;(up|higher|more|increase|raise|boost|too low))",
        "(louder|speak up)",
    ],
)
def louder(context: Context, by: float = _VOLUME_STEP) -> Answer:
    return _volume(min(100, _preferences(context).volume + _points(context, by)))


@skill.intent(
    "[<turn>] <volume> down <by>",
    "<turn> (<it> down|down <it>) <by>",
    "(decrease|lower|reduce|drop|less|down) (<volume>|it) <by>",
    "[make <it>|<volume>|<talk>] <bit> (quieter|softer|more (quietly|softly|quiet)|less (loud|loudly)) <bit>",
    "([make] <volume>|speak|talk) <bit> lower",
    "(speak|talk) (quietly|softly)",
    "[<it> is|you are [being]] [<bit>] too loud",
    "<volume> is too high",
    "(not so loud|keep (it|your voice) down|quiet down|quieten down)",
    "tone it down <bit>",
    "(stop|no need for) (shouting|yelling)",
    "(<it> is|you are [being]) <bit> (loud|noisy|deafening)",
    gists=[
        "(volume;(down|lower|less|decrease|reduce|too high))",
        "(quieter|softer|too loud|less loud)",
    ],
)
def quieter(context: Context, by: float = _VOLUME_STEP) -> Answer:
    volume = _preferences(context).volume
    return _volume(max(min(volume, _LOWEST_VOLUME), volume - _points(context, by)))


@skill.intent(
    "(what|check|tell|current) <volume> [setting] [set] [at|to|on]",
    "how (loud|high) (are you|is <it>) [set]",
    manner="question",
    gists=["(what|how|which|tell|know|check) volume"],
)
def volume(context: Context) -> Answer:
    return f"The volume is {_preferences(context).volume}."


@skill.intent(
    "[<talk>] <bit> (faster|quicker|more quickly) <bit>",
    "speed [it] up [<rate>] <bit>",
    "(increase|raise|turn up) <rate>",
    "[you are] [speaking|talking|going|you (speak|talk)] [<bit>] too (slow|slowly)",
    "(pick up|up|quicken) <rate> <bit>",
    "hurry up <bit>",
    "you are (speaking|talking|going) <bit> (slow|slowly)",
    gists=[
        "((speak|talk|speaking|talking|speech|read);(faster|quicker|more quickly|speed up|too slow"
        "|too slowly))",
    ],
)
def faster(context: Context) -> Answer:
    return _rate(context, _preferences(context).rate + _RATE_STEP)


@skill.intent(
    "[<talk>] <bit> (slower|more slowly|slowly) <bit>",
    "slow [it] down [<rate>|speech] <bit>",
    "(decrease|lower|reduce|turn down) <rate>",
    "[you are|that is] [speaking|talking|going|you (speak|talk)] [<bit>] too (fast|quickly|quick)",
    "(not|do not (speak|talk)) so (fast|quickly)",
    "you are (speaking|talking|going) <bit> (fast|quickly|quick)",
    gists=["((speak|talk|speaking|talking|speech|read);(slower|more slowly|slow down|too (fast|quickly)))"],
)
def slower(context: Context) -> Answer:
    return _rate(context, _preferences(context).rate - _RATE_STEP)


@skill.intent(
    "[<talk>|[go] back|use] (normal|regular|default|usual) <rate>",
    "(speak|talk) normally",
    "reset <rate>",
    "[set] <rate> [back] to (normal|default)",
)
def normal_rate(context: Context) -> Answer:
    return _rate(context, 1.0)


@skill.intent(
    "mute [yourself|<mic>|speaker]",
    "(turn off|switch off|disable|shut off|cut) <mic>",
    "[turn|switch] <mic> off",
    "(stop|quit) listening",
    "go (on mute|deaf)",
    manner="careful",
    gists=["((off|mute|disable|kill);<mic>)"],
)
def mute(context: Context) -> Answer:
    return Step("microphone.mute", "mute the microphone", "microphone", {"muted": True})


@skill.intent(
    "(unmute|un mute) [yourself|<mic>]",
    "(turn on|switch on|enable) <mic>",
    "(turn|switch) <mic> [back] on",
    "start listening",
)
def unmute(context: Context) -> Answer:
    return Step("microphone.unmute", "turn the microphone on", "microphone", {"muted": False})


@skill.action("volume.set", "rate.set", "microphone.mute", "microphone.unmute", "undo.preference")
def _set(context: Context, step: Step) -> Result:
    before = _preferences(context)
    (name,) = step.arguments.keys() - {"quiet"}
    after = replace(before, **{name: step.arguments[name]})
    save_preferences(context.store.memory, after)
    if name == "volume":
        say = f"Volume {after.volume}."
    elif name == "rate":
        change = "faster" if after.rate > before.rate else "more slowly"
        say = f"I'll speak {'at normal speed' if after.rate == 1 else change}."
    elif after.muted:
        say = "The microphone is off. Hold the button to turn it back on."
    else:
        say = "The microphone is on."
    undo = Step("undo.preference", "undo that", arguments={name: getattr(before, name)})
    return Result(say, None if step.action == undo.action else undo)


def _preferences(context: Context) -> Preferences:
    return load_preferences(context.store.memory)


def _points(context: Context, by: float) -> float:
    """A small number counts steps: "up by two"."""
    return abs(by) * (_VOLUME_STEP if abs(by) < 5 and "percent" not in words_of(context.text) else 1)


def _volume(level: float) -> Step:
    return Step("volume.set", f"set the volume to {round(level)}", "volume", {"volume": round(level)})


def _rate(context: Context, rate: float) -> Answer:
    rate = round(rate, 2)
    if not _SLOWEST <= rate <= _FASTEST:
        return f"That's as {'fast' if rate > 1 else 'slow'} as I go."
    return Step("rate.set", "change my speaking rate", "rate", {"rate": rate})
