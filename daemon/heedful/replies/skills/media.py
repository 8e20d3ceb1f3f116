"""Asking for music, radio, podcasts and sleep sounds, and steering them."""

from dataclasses import replace

from heedful.languages import current, say
from heedful.languages.values import Duration
from heedful.languages.when import When
from heedful.media.choosing import Choice, Sort, name_ending, name_in, noise_in, sort_meant, with_words_around
from heedful.media.jukebox import MAX_SLEEP_S, Playing
from heedful.replies.phrasing import joined, listing
from heedful.replies.skill import Answer, Context, Plan, Skill, Step
from heedful.replies.skills import alarms
from heedful.replies.skills.media_actions import add_actions, music_volume_step, spoken_name

_WIND_S = 30
_NAMES_READ = 8
_BARE_NAME_WORDS = 5

skill = Skill.from_language("media")
add_actions(skill)


@skill.intent()
def radio(context: Context, what: str = "", duration: Duration | None = None) -> Answer:
    """Play a radio station."""
    if _kind(context) == "station" and _state(context) == "playing" and not (what or duration):
        return playing(context)
    return _play(context, what, "station", duration)


@skill.intent()
def podcast(context: Context, what: str = "", duration: Duration | None = None) -> Answer:
    """Play the latest episode of a podcast."""
    if _kind(context) == "podcast" and _state(context) == "paused" and not (name_in(what) or duration):
        return _control(context, "resume")
    return _play(context, what, "podcast", duration)


@skill.intent()
def next_episode(context: Context, what: str = "") -> Answer:
    if _kind(context) == "podcast" and not name_in(what):
        return next_track(context)
    return podcast(context, what)


@skill.intent()
def previous_episode(context: Context, what: str = "") -> Answer:
    if _kind(context) == "podcast" and not name_in(what):
        return _control(context, "skip", by=1)  # the latest comes first
    return _play(context, what, "podcast", earlier=True)


@skill.intent()
def restart_episode(context: Context) -> Answer:
    return restart(context) if _kind(context) == "podcast" else _play(context, "", "podcast", from_start=True)


@skill.intent()
def news(context: Context) -> Answer:
    if not context.addressed:
        return None
    if choice := context.jukebox and context.jukebox.chooser.news():
        return _play_step(choice, {"news": True})
    return None if _others_may_know(context) or context.settings.llm.url else say("media.no_news")


@skill.intent()
def pause(context: Context) -> Answer:
    return _control(context, "pause")


@skill.intent(in_context=True)
def pause_it(context: Context) -> Answer:
    return pause(context) if _state(context) == "playing" else None


@skill.intent()
def resume(context: Context) -> Answer:
    if _state(context) == "idle":
        return _play(context, "", sort_meant(context.text))
    return _control(context, "resume")


@skill.intent(in_context=True)
def resume_it(context: Context) -> Answer:
    # A reply that was cut is newer than the music, so "go on" is about that.
    last = next((entry.turn for entry in reversed(context.history) if entry.turn.role == "assistant"), None)
    return resume(context) if _state(context) == "paused" and not (last and last.unheard) else None


@skill.intent()
def next_track(context: Context) -> Answer:
    return _control(context, "skip", by=1)


@skill.intent()
def previous_track(context: Context) -> Answer:
    return _control(context, "skip", by=-1, restarts=False)


@skill.intent(in_context=True)
def back_one(context: Context) -> Answer:
    return _control(context, "skip", by=-1) if _state(context) == "playing" else None


@skill.intent()
def restart(context: Context) -> Answer:
    if _kind(context) == "song" and context.says("the_first"):
        return _control(context, "start_over")
    return _control(context, "seek", by_s=-MAX_SLEEP_S)


@skill.intent()
def seek(context: Context, duration: Duration | None = None) -> Answer:
    seconds = (duration.seconds if duration.unit_s else duration.seconds / 60) if duration else _WIND_S
    return _control(context, "seek", by_s=-seconds if context.says("winding_back") else seconds)


@skill.intent()
def shuffle(context: Context) -> Answer:
    on = not context.says("switching_off")
    if on and _state(context) == "idle" and context.jukebox and context.jukebox.library.catalogue.songs:
        return _play(context, "", "music")
    return _control(context, "shuffle", on=on)


@skill.intent()
def repeat(context: Context) -> Answer:
    what = "off" if context.says("switching_off") else "all" if context.says("all_the_songs") else "one"
    return _control(context, "repeat", what=what)


@skill.intent(manner="question")
def playing(context: Context) -> Answer:
    if not (context.jukebox and (now := context.jukebox.status()).state != "idle"):
        return _nothing_playing(context)
    return say(
        "media.this_is" if now.state == "playing" else "media.paused_is", name=_described(context, now)
    )


@skill.intent(manner="question")
def owned(context: Context, what: str = "") -> Answer:
    if not (context.addressed and (jukebox := context.jukebox)):
        return _not_found(context, what, "music") if context.addressed else None
    catalogue, sort = jukebox.library.catalogue, sort_meant(context.text)
    if name_in(what):
        if not (choice := jukebox.choose(with_words_around(what, context.text))):
            return _not_found(context, what, "music")
        if choice.tracks[0].kind != "song":
            return say("media.owned", names=choice.name)
        return say("media.owned_match", name=spoken_name(choice), count=len(choice.tracks))
    if sort != "music":
        names = list(jukebox.settings.stations if sort == "station" else jukebox.settings.podcasts)
    elif context.says("names_playlist"):
        if not (names := catalogue.playlists):
            return say("media.no_playlist")
    elif context.says("names_album"):
        names = sorted({song.album for song in catalogue.songs} - {""})
    else:
        return say("media.owned_songs", count=len(catalogue.songs))
    if not names:
        return _not_found(context, "", sort)
    reply = "media.owned_more" if len(names) > _NAMES_READ else "media.owned"
    return say(reply, names=listing(names[:_NAMES_READ]))


@skill.intent(needs=["duration"])
def sleep(context: Context, duration: Duration) -> Answer:
    if duration.seconds > MAX_SLEEP_S:
        return say("media.sleep_too_long")
    if _state(context) != "playing":
        return None if context.says("timer") else say("media.nothing")
    return _sleep_step(duration.seconds)


@skill.intent()
def cancel_sleep(context: Context) -> Answer:
    return _sleep_step(0) if context.jukebox and context.jukebox.status().sleep_s else None


@skill.intent(manner="question")
def sleep_left(context: Context) -> Answer:
    if not (left_s := context.jukebox.status().sleep_s if context.jukebox else 0):
        return None
    return say("media.sleep_left", length=current().phrasing.length(left_s))


@skill.intent()
def music_volume(context: Context, level: float) -> Answer:
    if not 0 <= level <= 100:
        return say("sound.out_of_range")
    if not context.jukebox:
        return None
    return music_volume_step(level if context.says("percent") or level > 10 else level * 10)


@skill.intent()
def music_louder(context: Context) -> Answer:
    jukebox = context.jukebox
    return music_volume_step(jukebox.stepped_volume(True)) if jukebox and jukebox.player.playing else None


@skill.intent()
def music_quieter(context: Context) -> Answer:
    jukebox = context.jukebox
    return music_volume_step(jukebox.stepped_volume(False)) if jukebox and jukebox.player.playing else None


@skill.intent()
def wake_with_ring(context: Context) -> Answer:
    return _wake_step("") if context.jukebox else say("media.no_daemon")


@skill.intent()
def wake_with(context: Context, what: str = "", when: When | None = None) -> Answer:
    choice = (
        context.jukebox.choose(with_words_around(what, context.text), "station") if context.jukebox else None
    )
    if not (choice and choice.what == "station" and choice.tracks[choice.at].address):
        # It is left to the alarm's own reading, which sets it and owns up to the words that it did not use.
        return None if when or not context.says("names_station") else _not_found(context, what, "station")
    alarm = alarms.set_alarm(context, when) if when else Plan()
    plan = Plan((alarm,)) if isinstance(alarm, Step) else alarm
    return replace(plan, steps=(*plan.steps, _wake_step(choice.name))) if isinstance(plan, Plan) else alarm


@skill.intent()
def play(context: Context, what: str = "", duration: Duration | None = None) -> Answer:
    """Play an artist, album, song, genre or playlist; or rain, waves, or white, pink or brown noise."""
    if context.jukebox and not what:
        what = name_ending(context.text, context.jukebox.library.catalogue) or _bare_name(context)
    sort = sort_meant(with_words_around(what, context.text))
    return _play(context, what or noise_in(context.text), sort, duration)


@skill.intent()
def queue(context: Context, what: str) -> Answer:
    if not name_in(what):
        return None
    if context.jukebox and len(name_ending(context.text, context.jukebox.library.catalogue)) > len(what):
        return None  # "Thank U, Next"
    return _play(context, what, sort_meant(what), queued=True)


def _bare_name(context: Context) -> str:
    """A name that no verb leads to: "Beatles", "do you have any jazz"."""
    words, jukebox = name_in(context.text).split()[-_BARE_NAME_WORDS:], context.jukebox
    endings = (" ".join(words[at:]) for at in range(len(words)))
    return next((each for each in endings if jukebox and name_in(each) and jukebox.choose(each)), "")


def _state(context: Context) -> str:
    return context.jukebox.status().state if context.jukebox else "idle"


def _kind(context: Context) -> str:
    return context.jukebox.status().kind if context.jukebox else ""


def _others_may_know(context: Context) -> bool:
    """Home Assistant has players of its own."""
    return bool(context.settings.home_assistant.url)


def _play(context: Context, what: str, sort: Sort, duration: Duration | None = None, **how: bool) -> Answer:
    jukebox = context.jukebox
    if duration and duration.seconds > MAX_SLEEP_S:
        return say("media.sleep_too_long")
    if context.says("not_wanted") or context.says("halting", context.text.replace(what, "")):
        return None  # "no more music" names music, but asks for none
    if what and not name_in(what) and sort != sort_meant(context.text):
        sort = "music"  # it was only a guess, and "my whole library" has no name to bear it out
    said = with_words_around(what, context.text)
    if jukebox and not context.addressed and jukebox.player.playing and not context.says("about_music"):
        return None
    if not (choice := jukebox.choose(said, sort) if jukebox else None):
        return None if _others_may_know(context) or not context.addressed else _not_found(context, what, sort)
    # Only a song ends, and only songs follow one another.
    if how.get("queued") and not (
        _state(context) == "playing" and _kind(context) == choice.tracks[0].kind == "song"
    ):
        how = {}
    step = _play_step(choice, {"said": said, "sort": sort, "shuffled": context.says("shuffled"), **how})
    if context.says("looped") and choice.tracks[0].kind == "song" and not how:
        what = "all" if len(choice.tracks) > 1 else "one"
        return Plan((step, Step("media.repeat", say("media.do_repeat"), "music", {"what": what})))
    return Plan((step, _sleep_step(duration.seconds))) if duration else step


def _not_found(context: Context, what: str, sort: Sort) -> str:
    if not context.jukebox:
        return say("media.no_daemon")
    if (name := name_in(what)) and sort != sort_meant(context.text):
        sort = "music"  # it was only a guess, and everything has been searched
    text = say(f"media.not_found_{sort}", name=name) if name else say(f"media.no_{sort}")
    if sort == "music" and not context.jukebox.library.scanned.is_set():
        return joined(text if name else "", say("media.still_indexing"))
    return text


def _play_step(choice: Choice, arguments: dict[str, object]) -> Step:
    name = spoken_name(choice) or say("media.your_music")
    does = say("media.do_queue" if arguments.get("queued") else "media.do_play", name=name)
    return Step("media.play", does, "music", arguments)


def _sleep_step(seconds: float) -> Step:
    return Step("media.sleep", say("media.do_sleep"), "music", {"seconds": seconds})


def _wake_step(station: str) -> Step:
    return Step("media.wake", say("media.do_wake"), "music", {"station": station})


def _control(context: Context, action: str, **arguments: object) -> Answer:
    if _state(context) == "idle":
        return _nothing_playing(context)
    if not (context.addressed or context.settings.media.bare_commands):
        return None
    return Step(f"media.{action}", say(f"media.do_{action}"), "music", arguments)


def _nothing_playing(context: Context) -> str | None:
    ours = context.addressed and context.says("about_music") and not _others_may_know(context)
    return say("media.nothing") if ours else None


def _described(context: Context, now: Playing) -> str:
    if now.kind != "song":
        both = now.title and now.album
        return (
            say("media.on", title=now.title, name=now.album)
            if both
            else now.title or now.album or say("media.that")
        )
    song = say("media.by", title=now.title, artist=now.artist) if now.artist else now.title
    if context.says("names_album"):
        return say("media.from_album", song=song, album=now.album)
    return say("media.from_year", song=song, year=str(now.year)) if now.year else song
