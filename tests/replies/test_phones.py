"""Each phone is a channel of its own."""

from heedful.conversation.exchange import Decision, Request, Resume, Say, Turn
from heedful.replies.contract import Cancellation

ANN, BEN = "phone:ann", "phone:ben"


def reply(talk, prompt):
    outputs = talk.responder.respond(prompt, Cancellation())
    return "".join(output.text for output in outputs if isinstance(output, Say))


def typed(talk, text, channel):
    return reply(talk, Request(text, channel))


def test_only_the_phone_that_was_asked_can_answer(talk):
    typed(talk, "add milk to my shopping list", ANN)
    assert typed(talk, "delete my shopping list", ANN).endswith("?")
    for channel in (BEN, "text", "voice"):
        for answer in ("yes", "no"):
            typed(talk, answer, channel)
    assert talk.responder.store.lists.names() == ["shopping"]
    typed(talk, "yes", ANN)
    assert talk.responder.store.lists.names() == []


def test_a_phone_answers_a_spoken_question_only_by_its_id(talk):
    store = talk.responder.store
    typed(talk, "add milk to my shopping list", "voice")
    typed(talk, "delete my shopping list", "voice")
    for answer in ("yes", "no"):
        typed(talk, answer, ANN)
    [question] = store.journal.questions()
    reply(talk, Decision(str(question.id), True, ANN))
    assert store.lists.names() == []


def test_a_correction_amends_the_same_phones_request(talk):
    typed(talk, "set a pasta timer for ten minutes", ANN)
    typed(talk, "set an egg timer for five minutes", BEN)
    typed(talk, "no, fifteen minutes", ANN)
    timers = {timer.label: timer.timing.length_s for timer in talk.responder.store.schedule.all()}
    assert timers == {"pasta": 900, "egg": 300}


def test_a_spoken_reply_keeps_its_place_and_the_phones_is_stored(talk):
    typed(talk, "add milk and eggs to my shopping list", ANN)
    spoken = typed(talk, "what is on my shopping list", "voice")
    answer = typed(talk, "what is two plus two", ANN)
    assert talk.responder.store.history.recent(1)[0].turn == Turn("assistant", answer)
    first, _, rest = spoken.partition(" ")
    talk.responder.report(Turn("assistant", first, interrupted=True, unheard=rest))
    assert "eggs" in reply(talk, Resume())
    assert typed(talk, "say that again", ANN) == answer
