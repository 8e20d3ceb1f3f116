import pytest

from heedful.conversation import actions as a
from heedful.conversation import events as e
from heedful.conversation.exchange import Announcement, Request
from tests.conversation.world import COUNTING

ANOTHER, UNSURE, USER = 0.02, 0.3, 0.95
NEWS = "and now the news from abroad "


@pytest.fixture
def talking(world):
    world.fit = lambda text: "none"
    world.hear_reply(COUNTING * 5, until_s=0.5)
    return world


def done(world, kind):
    return [action for action in world.actions if isinstance(action, kind)]


def test_a_television_as_loud_as_the_user_stops_nothing_and_soon_ducks_nothing(talking):
    talking.say(NEWS * 6, voice=ANOTHER)
    assert (talking.count("stopped"), sum(bool(duck.decibels) for duck in done(talking, a.Duck))) == (0, 1)
    talking.say("could you tell me about Friday instead", voice=USER, then=1)
    assert talking.count("stopped") == 1


@pytest.mark.parametrize("words", ["stop", "wait"])
@pytest.mark.parametrize("television", [False, True])
def test_anyone_may_say_stop_or_wait(talking, words, television):
    talking.say(NEWS * 2 * television, voice=ANOTHER, then=0.4)
    talking.say(words, voice=ANOTHER, then=0.5)
    assert talking.count("stopped") == 1


def test_a_stop_in_the_middle_of_the_televisions_words_ends_it_for_good(talking):
    talking.say(f"{NEWS * 2} stop {NEWS * 3}", voice=ANOTHER, then=15)
    assert (talking.count("stopped"), talking.prompts, talking.state.phase) == (1, [], "idle")


def test_another_voice_that_got_the_floor_soon_loses_it(talking):
    talking.say("the minister said today", voice=0.6)
    talking.say(NEWS * 3, voice=ANOTHER)
    assert (talking.count("stopped"), talking.count("resumed"), talking.requests) == (1, 1, [])


def test_the_wake_word_hands_the_conversation_to_another_voice(talking):
    talking.send(e.Woke())
    talking.say("what time is it", voice=ANOTHER, then=1)
    assert len(talking.requests) == 1
    assert [action.first for action in done(talking, a.LearnVoice) if action.start > 2] == [True]


@pytest.mark.parametrize(("voice", "plain_only"), [(ANOTHER, []), (UNSURE, [True]), (USER, [False])])
def test_after_a_reply_a_doubtful_voice_needs_a_plain_request(world, voice, plain_only):
    world.hear_reply("Done.", until_s=1)
    world.fit = lambda text: "open"
    world.say("we need to hurry", voice=voice, then=1.5)
    assert [request.plain_only for request in world.requests] == plain_only


@pytest.mark.parametrize(("degrees", "served"), [(350, 1), (120, 0)])
def test_the_direction_settles_a_doubtful_voice(world, degrees, served):
    world.direction = 10
    world.hear_reply("Done.", until_s=1)
    world.fit, world.direction = lambda text: "open", degrees
    world.say("we need to hurry", voice=0.1, then=1.5)
    assert len(world.requests) == served


@pytest.mark.parametrize("start", [Announcement(COUNTING), e.Typed(1, Request("count", "text"))])
def test_with_no_voice_known_any_close_voice_counts(world, start):
    world.send(start)
    world.wait(0.2)
    world.say("what about Friday", voice=ANOTHER, then=1)
    assert world.requests[-1].text == "what about Friday"


@pytest.mark.parametrize("ending", [None, e.Set(muted=True), e.Silence()])
def test_no_voiceprint_outlasts_the_conversation(world, ending):
    world.hear_reply("Done.", until_s=0.1)
    assert done(world, a.LearnVoice)
    assert not done(world, a.ForgetVoice)
    world.send(ending) if ending else world.wait(6)
    assert len(done(world, a.ForgetVoice)) == 1


def test_a_rival_is_remembered_for_as_long_as_the_talk_goes_on(world):
    world.send(e.Recite(COUNTING * 5, -26, "rivalled"))
    for _ in range(12):
        world.say("and so it", seconds=0.5, voice=0.6, then=0.3)
    assert (world.count("stopped"), world.state.has_rival) == (0, True)


@pytest.fixture
def rivalled(world):
    world.fit, world.over_talk = lambda text: "none", e.OverTalk()
    world.send(e.Recite(COUNTING * 5, -26, "rivalled"))
    world.say(NEWS, voice=UNSURE)
    return world


def stops(world):
    return [note.fields["reason"] for note in world.notes if note.type == "stopped"]


@pytest.mark.parametrize(
    ("heard", "reasons"),
    [(e.OverTalk(stop=0.97), ["stop"]), (e.OverTalk(hold=0.97), ["hold"]), (e.OverTalk(0.3, stop=0.7), [])],
)
def test_a_command_under_the_televisions_words_is_known_by_its_sound(rivalled, heard, reasons):
    rivalled.over_talk = heard
    rivalled.say("from abroad", voice=ANOTHER)
    assert stops(rivalled) == reasons


def test_one_look_that_sounds_like_stop_is_not_enough(rivalled):
    rivalled.over_talk = e.OverTalk(stop=0.99)
    looks = len(done(rivalled, a.Recognise))
    while len(done(rivalled, a.Recognise)) == looks:
        rivalled.say("and", seconds=0.016, voice=ANOTHER)
    rivalled.over_talk = e.OverTalk()
    rivalled.say(NEWS, voice=ANOTHER)
    assert stops(rivalled) == []


@pytest.mark.parametrize(("somebody", "reasons"), [(0.05, []), (0.9, ["hold"])])
def test_a_written_command_amid_talk_counts_only_from_a_second_voice(rivalled, somebody, reasons):
    rivalled.over_talk = e.OverTalk(speech=somebody)
    rivalled.say("wait a minute", voice=UNSURE, then=0.3)
    assert stops(rivalled) == reasons


@pytest.mark.parametrize(
    ("somebody", "voice", "seconds", "reasons"),
    [(0.95, 0.5, 2.0, ["take"]), (0.95, 0.5, 0.4, []), (0.95, ANOTHER, 2.0, []), (0.05, 0.93, 2.0, [])],
)
def test_a_second_voice_that_goes_on_gets_the_floor(rivalled, somebody, voice, seconds, reasons):
    rivalled.over_talk = e.OverTalk(speech=somebody)
    rivalled.say("can you add some eggs", seconds=seconds, voice=voice)
    assert stops(rivalled) == reasons
