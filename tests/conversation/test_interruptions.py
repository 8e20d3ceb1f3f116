from dataclasses import replace

import pytest

from heedful.conversation import actions as a
from heedful.conversation import events as e
from heedful.conversation.exchange import Preferences, Question, Request, Resume, Turn
from heedful.conversation.judge import Evidence, judge
from heedful.conversation.policy import PRESETS
from tests.conversation.world import COUNTING, POLICY, Said, World, like_request

COUGH = e.Sound(noise=0.95, request=0.05)
SPEECH = e.Sound(request=0.98, backchannel=0.02)


def test_speech_ducks_at_once_and_an_ignored_sound_restores(world):
    world.hear_reply()
    world.say("yeah", seconds=0.05)
    assert world.duck_db == 15
    world.wait(0.3)
    assert world.duck_db is None


@pytest.mark.parametrize(
    "words",
    [
        "Mm-hmm.",
        "uh huh",
        "YEAH",
        "okay, okay, yes",
        "yes, go on",
        "don't stop",
        "oh, I see",
        "no problem",
        "hmmmm",
    ],
)
def test_backchannels_are_talked_through(world, words):
    world.hear_reply()
    world.say(words, then=12)
    assert world.turns == [Turn("assistant", COUNTING)]
    assert world.prompts == []


def test_a_remark_may_outlast_the_limit_on_close_speech(world):
    world.hear_reply()
    world.say("well that's a really lovely surprise", seconds=1.8, sound=SPEECH, then=12)
    assert (world.count("stopped"), world.prompts) == (0, [])


def test_speech_that_goes_on_stops_it_however_it_is_worded(world):
    world.hear_reply()
    world.say("well that's a really lovely surprise and such a nice thought", seconds=3, sound=SPEECH)
    assert world.count("stopped") == 1


def test_a_plain_request_stops_it_before_its_end(world):
    world.hear_reply()
    world.say("turn off the", seconds=0.8, sound=SPEECH)
    assert world.count("stopped") == 1


def test_words_invented_from_a_cough_stop_nothing(world):
    world.hear_reply()
    world.say("I don't know what it is", sound=COUGH, then=12)
    assert (world.count("stopped"), world.prompts) == (0, [])


def test_backchannels_never_add_up_or_lead_the_next_request(world):
    world.hear_reply(COUNTING * 3, until_s=0.5)
    for words in ("yeah", "okay", "right", "sure"):
        world.say(words, seconds=0.5, then=1.0)
    assert world.count("stopped") == 0
    world.say("what about Friday", then=1)
    assert [request.text for request in world.requests] == ["what about Friday"]


@pytest.mark.parametrize("pause_s", [0, 0.5])
def test_a_filler_that_runs_on_is_the_start_of_the_request(world, pause_s):
    world.hear_reply()
    world.say("yeah", then=pause_s)
    world.say("but I meant tomorrow", then=1)
    assert world.count("stopped") == 1
    assert [request.text for request in world.requests] == ["yeah but I meant tomorrow"]


def test_a_clap_before_the_reply_only_delays_it(world):
    world.delays["synthesis"] = 0.5
    world.call("what time is it", then=0.35)
    world.say("", sound=COUGH, seconds=0.6, then=3)
    assert world.turns == [Turn("assistant", "Done.")]
    assert len(world.prompts) == 1


def test_a_request_that_goes_on_gets_one_answer(world):
    world.delays["synthesis"] = 0.5
    world.call("set a timer for ten minutes", then=0.5)
    world.say("and thirty seconds", then=3)
    assert (world.requests[-1].text, world.requests[-1].replaces_last) == (
        "set a timer for ten minutes and thirty seconds",
        True,
    )
    assert [turn.text + turn.talked_over for turn in world.turns] == ["", "Done."]


def test_wake_word_and_request_over_a_reply(world):
    world.hear_reply()
    world.send(e.Woke())
    assert world.count("stopped") == 1
    world.say("what time is it", then=1)
    assert [(request.text, request.addressed) for request in world.requests] == [("what time is it", True)]


def test_late_results_of_a_cut_reply_are_dropped(world):
    world.hear_reply()
    old = world.state.reply.id
    world.say("what about Friday", then=0.3)
    world.send(e.Sentence(old, "Stale."))
    world.send(e.Synthesised(old, 1.0, 1.0, ()))
    world.wait(3)
    assert world.turns[-1] == Turn("assistant", "Done.")


def test_history_ends_at_the_last_word_before_the_duck(world):
    world.hear_reply(until_s=1.5)
    world.say("what about Friday", then=1)
    turn = world.turns[0]
    assert (turn.text, turn.interrupted) == ("one two three four five", True)
    assert turn.talked_over.startswith("six")
    assert f"{turn.text} {turn.talked_over} {turn.unheard}" == COUNTING


def test_last_words_under_a_request_are_not_heard_although_the_reply_played_out(world):
    world.hear_reply("the total is ten", until_s=1.0)
    world.say("how much was that", then=1)
    assert world.turns[0] == Turn("assistant", "the total is", True, "ten", "")
    assert [request.text for request in world.requests] == ["how much was that"]


@pytest.mark.parametrize("words", ["Stop!", "that's enough", "okay, stop please", "never mind"])
def test_a_stop_word_ends_it_with_no_window(world, words):
    world.hear_reply()
    world.say(words, then=1.2)
    assert (world.count("stopped"), world.state.phase) == (1, "idle")
    world.wait(20)
    assert world.prompts == []


def test_a_misspelt_stop_is_known_by_its_sound(world):
    world.hear_reply()
    world.say("stuff", sound=e.Sound(stop=0.97, request=0.03), then=20)
    assert (world.count("stopped"), world.prompts) == (1, [])


def test_stop_then_more_words_is_one_request(world):
    world.hear_reply()
    world.say("stop", then=0.6)
    assert world.count("stopped") == 1
    world.say("the timer", then=1.5)
    assert [(request.text, request.addressed) for request in world.requests] == [("stop the timer", True)]


@pytest.mark.parametrize("words", ["wait", "hold on", "no"])
def test_a_hold_keeps_listening_and_go_on_is_then_a_request(world, words):
    world.hear_reply()
    world.say(words, then=8)
    assert (world.count("stopped"), world.prompts, world.state.phase) == (1, [], "listening")
    world.say("go on", then=1)
    assert [request.text for request in world.requests] == ["go on"]


def test_a_hold_goes_idle_in_silence(world):
    world.hear_reply()
    world.say("wait", then=20)
    assert (world.prompts, world.state.phase) == ([], "idle")


@pytest.mark.parametrize(("words", "volume"), [("louder", 80), ("a bit quieter please", 60)])
def test_adjusting_talks_on(world, words, volume):
    world.hear_reply()
    world.say(words, then=1)
    assert world.count("stopped") == 0
    assert world.reports == [Preferences(volume=volume)]


@pytest.mark.parametrize(
    ("question", "stops"), [(Question("menu", answers=("refund", "new order")), 1), (None, 0)]
)
def test_one_word_takes_the_turn_when_the_menu_expects_it(world, question, stops):
    world.hear_reply(question=question)
    world.fit = lambda text: "none"
    world.say("Refund.", then=1)
    assert world.count("stopped") == stops
    assert [(request.text, request.question) for request in world.requests] == [("Refund.", "menu")] * stops


def test_with_a_dead_recogniser_it_talks_on_through_a_short_sound(world):
    world.hear_reply(COUNTING * 2)
    world.delays["recogniser"] = None
    world.say("what about Friday", then=2)
    assert (world.count("stopped"), world.duck_db) == (0, None)


def test_with_a_dead_recogniser_long_speech_stops_it_and_the_stop_heals(world):
    world.hear_reply()
    world.delays["recogniser"] = None
    world.say("could you tell me about something else instead")
    assert world.count("stopped") == 1
    world.wait(12)
    assert world.prompts == [Resume()]


def test_side_talk_heals(world):
    world.hear_reply()
    world.answer = lambda prompt: (
        Said("", declined=True) if isinstance(prompt, Request) else Said("The rest.")
    )
    world.say("did you feed the cat", then=3)
    assert not world.requests[0].addressed
    assert world.prompts[-1] == Resume()
    assert world.count("resumed") == 1


def test_two_people_chatting_cannot_keep_it_going():
    world = World(max_turns=3)
    world.hear_reply("Hello.", until_s=1)
    for _ in range(10):
        world.say("and what did he say then", then=1.5)
    assert len(world.requests) == 3
    assert world.state.phase == "idle"


def test_a_turn_ends_at_the_cap(world):
    world.send(e.Woke())
    world.say("talk " * 60)
    assert len(world.requests) >= 1
    assert len(world.requests[0].text.split()) <= 51


def test_someone_who_never_stops_talking_grows_neither_the_state_nor_a_job(world):
    sizes = []
    for _ in range(12):
        world.send(e.Woke())
        world.say("talk " * 100)
        sizes.append(len(repr(world.state)))
    spans = [job.through - job.start for job in world.actions if isinstance(job, a.Recognise)]
    assert max(sizes[6:]) < 1.5 * max(sizes[:6])
    assert max(spans) < world.state.policy.max_utterance_s + 2


def test_a_distant_television_stops_nothing_and_soon_ducks_nothing(world):
    world.hear_reply(COUNTING * 4, until_s=0.5)
    world.say("and now the news from abroad " * 6, level_db=-38)
    assert (world.count("stopped"), world.count("speech_started"), world.duck_db) == (0, 1, None)
    world.say("what about Friday", then=1)
    assert world.count("stopped") == 1


def test_its_own_words_are_not_a_user(world):
    world.hear_reply("please wait and stop at the red door then turn left", until_s=0.3)
    world.say("wait and stop at the red door", then=8)
    assert (world.count("stopped"), world.prompts) == (0, [])


def test_its_own_wake_word_is_ignored_but_not_the_users_later(world):
    world.hear_reply("say hey Jarvis " + COUNTING, until_s=1.05)
    world.send(e.Woke())
    assert world.count("stopped") == 0
    world.wait(2)
    world.send(e.Woke())
    assert world.count("stopped") == 1


def test_the_follow_up_window_opens_after_the_last_word(world):
    world.delays["synthesis"] = 3
    world.call("what time is it", then=2.5)
    assert world.state.phase == "thinking"
    world.wait(1.0)
    assert world.state.phase == "speaking"
    world.wait(0.4)
    assert world.state.window.kind == "follow_up"


@pytest.mark.parametrize(("words", "served"), [("okay", 0), ("thanks", 0), ("and tomorrow", 1), ("go on", 1)])
def test_follow_ups_need_no_wake_word(world, words, served):
    world.hear_reply("It is noon.", until_s=2)
    world.say(words, then=1)
    assert len(world.requests) == served


def test_wake_word_then_silence_goes_idle(world):
    world.answer = lambda prompt: Said("")
    world.send(e.Woke())
    world.wait(1)
    world.say("Thank you for watching", sound=COUGH, then=6)
    assert world.state.phase == "idle"
    assert [request.text for request in world.requests] == [""]


@pytest.mark.parametrize(
    ("fit", "pause_s", "requests"), [("unfinished", 1.0, 0), ("none", 0.6, 0), ("complete", 0.4, 1)]
)
def test_the_turn_ends_early_only_on_a_whole_command(world, fit, pause_s, requests):
    world.fit = lambda text: fit
    world.call("set a timer for", then=pause_s)
    assert len(world.requests) == requests


def test_wake_word_only_neither_ducks_nor_stops():
    world = World(temper=PRESETS["wake-word-only"])
    world.hear_reply()
    world.say("stop right there")
    assert (world.duck_db, world.count("stopped")) == (None, 0)
    world.send(e.Woke())
    assert world.count("stopped") == 1


@pytest.mark.parametrize(
    ("words", "opinion", "stops"),
    [
        ("how lovely that would be", False, 0),
        ("Friday", True, 1),
        ("what about Friday", None, 1),
        ("stop", False, 1),
    ],
)
def test_the_model_judge_overrules_only_what_the_lists_leave_open(words, opinion, stops):
    world = World(model_judge=True, temper=replace(PRESETS["balanced"], speech_limit_s=3))
    world.opinion = lambda heard, text: opinion
    world.hear_reply()
    world.say(words, then=1)
    assert world.count("stopped") == stops


def test_a_wake_word_with_nothing_behind_it_heals(world):
    world.hear_reply()
    world.answer = lambda prompt: Said("")
    world.send(e.Woke())
    world.wait(8)
    assert world.prompts == [Request(""), Resume()]


def test_a_stop_verdict_never_heals_even_if_the_words_turn_out_to_be_side_talk(world):
    world.hear_reply()
    world.answer = lambda prompt: Said("", declined=True)
    world.say("stuff on the top shelf", sound=e.Sound(stop=1), then=10)
    assert Resume() not in world.prompts


@pytest.mark.parametrize("words", ["yes", "no"])
def test_after_a_reply_that_asks_in_passing_nothing_is_a_backchannel(world, words):
    world.hear_reply("Would you like more?", until_s=1.6)
    world.say(words, then=1)
    assert [(request.text, request.addressed) for request in world.requests] == [(words, True)]


def test_a_cough_does_not_lend_its_loudness_to_a_distant_voice(world):
    world.hear_reply()
    world.say("", seconds=0.6, sound=COUGH)
    world.say("and now the news from abroad", level_db=-40, sound=e.Sound(request=1))
    assert world.count("stopped") == 0


@pytest.mark.parametrize(("own_word", "stops"), [("enough", 1), ("stop", 0)])
def test_only_its_own_stop_hides_a_sound_like_stop(world, own_word, stops):
    world.hear_reply(f"one two three four five {own_word} {COUNTING}", until_s=1.5)
    world.say("stuff", sound=e.Sound(stop=1), then=1)
    assert world.count("stopped") == stops


@pytest.mark.parametrize("words", ["okay anything else", "great book it", "would you be quiet"])
def test_words_after_a_backchannel_count_though_the_whole_sounds_like_one(world, words):
    world.hear_reply()
    world.say(words, sound=e.Sound(backchannel=0.7, request=0.3), then=1)
    assert world.count("stopped") == 1


@pytest.mark.parametrize(("words", "stops"), [("Sorry?", 1), ("Next.", 1), ("What?", 0)])
def test_the_sound_overrules_only_the_one_word_requests_that_backchannels_are_misheard_as(
    world, words, stops
):
    world.hear_reply()
    world.say(words, seconds=0.4, sound=e.Sound(backchannel=0.99, request=0.01), then=1)
    assert world.count("stopped") == stops


@pytest.mark.parametrize(
    ("words", "duration_s", "verdict"),
    [("Keep the kids", 0.45, "undecided"), ("Keep the kids", 0.65, "take"), ("Bring the", 0.45, "take")],
)
def test_the_guessed_end_of_a_cut_off_backchannel_is_no_request(words, duration_s, verdict):
    evidence = Evidence(words, e.Sound(request=1.0), duration_s, ended=False, wording=3.0)
    assert judge(evidence, POLICY.lexicon, POLICY.temper).verdict == verdict


def test_a_wake_word_that_is_found_late_keeps_the_words_since(world):
    began = world.t
    world.say("what time is it", seconds=1.3)
    world.send(e.Woke((began, world.t)))
    world.wait(1)
    assert [request.text for request in world.requests] == ["what time is it"]


def test_a_wake_word_that_is_found_late_repeats_no_request(world):
    world.hear_reply("Done.", until_s=1)
    began = world.t
    world.say("undo that please", then=0.4)
    world.send(e.Woke((began, began + 0.9)))
    world.wait(2)
    assert (len(world.requests), world.count("woke")) == (1, 0)


@pytest.mark.parametrize(
    ("words", "stops"), [("hold on a moment", 1), ("no, no", 0), ("hold on a mountain", 0)]
)
def test_a_whole_command_phrase_counts_through_household_noise(world, words, stops):
    world.hear_reply()
    world.say(words, seconds=0.7, sound=e.Sound(noise=0.8, request=0.2), then=1)
    assert world.count("stopped") == stops


@pytest.mark.parametrize(
    ("text", "seconds", "ended", "verdict"),
    [
        ("That's jolly", 0.6, False, "undecided"),
        ("That's jolly handy.", 1.0, True, "ignore"),
        ("Oh, what a lovely garden.", 1.2, True, "ignore"),
        ("That's the wrong garden.", 1.0, True, "take"),
        ("Can you", 0.45, False, "take"),
    ],
)
def test_a_short_phrase_that_sounds_like_a_request_must_be_worded_like_one(text, seconds, ended, verdict):
    evidence = Evidence(text, e.Sound(request=1), seconds, ended, wording=like_request(text, seconds, ended))
    assert judge(evidence, POLICY.lexicon, PRESETS["balanced"]).verdict == verdict
