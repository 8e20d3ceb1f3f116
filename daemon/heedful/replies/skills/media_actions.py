"""The steps that the media skill plans. A control that can be heard to work says nothing."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from heedful.languages import current, say
from heedful.media.choosing import Choice
from heedful.media.jukebox import Jukebox
from heedful.replies.skill import ActionFailed, Context, Result, Skill, Step

Arguments = Mapping[str, Any]


def music_volume_step(level: float) -> Step:
    return Step("media.volume", say("media.do_volume", level=round(level)), "music", {"volume": round(level)})


def spoken_name(choice: Choice) -> str:
    artists = {track.artist for track in choice.tracks} if choice.what in ("title", "album") else set()
    if len(artists) == 1 and (artist := artists.pop()):
        return say("media.by", title=choice.name, artist=artist)
    return choice.name


def _play(jukebox: Jukebox, given: Arguments) -> Result:
    choice = jukebox.chooser.news() if "news" in given else jukebox.choose(given["said"], given["sort"])
    if choice is None:
        raise ActionFailed(say("media.failed", name=say("media.that")))
    if given.get("queued"):
        jukebox.player.enqueue(choice.tracks)
        return Result(say("media.queued", name=spoken_name(choice)))
    earlier = given.get("earlier") and choice.what == "podcast"
    jukebox.play(replace(choice, at=1) if earlier else choice, given.get("shuffled", False))
    if given.get("from_start"):
        jukebox.player.seek(0.0)
    undo = Step("undo.media", say("media.do_pause"), "music")
    reply = "media.playing_earlier" if earlier else f"media.playing_{choice.what}"
    return Result(say(reply, name=spoken_name(choice)), undo)


def _pause(jukebox: Jukebox, given: Arguments) -> Result:
    jukebox.player.pause()
    return Result()


def _resume(jukebox: Jukebox, given: Arguments) -> Result:
    return Result("" if jukebox.player.resume() else say("media.nothing"))


def _skip(jukebox: Jukebox, given: Arguments) -> Result:
    if jukebox.player.skip(given["by"], given.get("restarts", True)):
        return Result()
    return Result(say("media.no_next" if given["by"] > 0 else "media.no_back"))


def _start_over(jukebox: Jukebox, given: Arguments) -> Result:
    jukebox.player.start_over()
    return Result()


def _seek(jukebox: Jukebox, given: Arguments) -> Result:
    return Result("" if jukebox.seek_by(given["by_s"]) else say("media.cannot_seek"))


def _shuffle(jukebox: Jukebox, given: Arguments) -> Result:
    jukebox.player.shuffle(given["on"])
    return Result(say("media.shuffle_on" if given["on"] else "media.shuffle_off"))


def _repeat(jukebox: Jukebox, given: Arguments) -> Result:
    jukebox.set_repeat(given["what"])
    return Result(say(f"media.repeat_{given['what']}"))


def _volume(jukebox: Jukebox, given: Arguments) -> Result:
    undo = Step("undo.music_volume", say("talk.undo"), "music", {"volume": jukebox.volume})
    jukebox.set_volume(given["volume"])
    return Result(say("media.volume", level=jukebox.volume), undo)


def _sleep(jukebox: Jukebox, given: Arguments) -> Result:
    jukebox.sleep_in(seconds := given["seconds"])
    if not seconds:
        return Result(say("media.sleep_off"))
    undo = Step("undo.sleep", say("talk.undo"), "music", {"seconds": 0})
    return Result(say("media.sleep", length=current().phrasing.length(seconds)), undo)


def _wake(jukebox: Jukebox, given: Arguments) -> Result:
    undo = Step("undo.alarm_sound", say("talk.undo"), "music", {"station": jukebox.alarm_station})
    jukebox.set_alarm_station(station := given["station"])
    return Result(say("media.wakes_with", name=station) if station else say("media.wakes_with_ring"), undo)


_ACTIONS: dict[str, Callable[[Jukebox, Arguments], Result]] = {
    "media.play": _play,
    "media.pause": _pause,
    "media.resume": _resume,
    "media.skip": _skip,
    "media.start_over": _start_over,
    "media.seek": _seek,
    "media.shuffle": _shuffle,
    "media.repeat": _repeat,
    "media.volume": _volume,
    "media.sleep": _sleep,
    "media.wake": _wake,
    "undo.media": _pause,
    "undo.music_volume": _volume,
    "undo.sleep": _sleep,
    "undo.alarm_sound": _wake,
}


def add_actions(skill: Skill) -> None:
    @skill.action(*_ACTIONS)
    def perform(context: Context, step: Step) -> Result:
        if context.jukebox is None:
            raise ActionFailed(say("media.no_daemon"))
        result = _ACTIONS[step.action](context.jukebox, step.arguments)
        return Result(result.say) if step.is_undo else result
