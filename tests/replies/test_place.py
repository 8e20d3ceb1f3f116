"""The responder's side of a bookmark."""

from heedful.conversation.exchange import Bookmark, Question, Request, Resume, Say, Turn
from heedful.replies.contract import Cancellation
from heedful.replies.fallback import Integrations
from tests.replies.talking import Talk


def respond(talk, prompt):
    outputs = list(talk.responder.respond(prompt, Cancellation()))
    return "".join(output.text for output in outputs if isinstance(output, Say)), outputs


def cut(talk, bookmark, said, heard):
    talk.responder.report(bookmark)
    talk.responder.report(Turn("assistant", said[:heard].strip(), True, "", said[heard:].strip()))


def test_a_resumed_reply_is_stored_as_heard_and_can_be_repeated_whole_by_typing(talk):
    talk.say("add milk, eggs and rice to the shopping list")
    text, _ = respond(talk, Request("read the shopping list"))
    at = text.index("eggs")
    cut(talk, Bookmark(1, text, at), text, at)
    rest, _ = respond(talk, Request("go on", steers=Resume(Bookmark(1, text, at), "So,")))
    assert rest == "So, eggs and rice."
    cut(talk, Bookmark(1, text, at), rest, len("So, eggs"))
    assert [turn["text"] for turn in talk.history()[-3:]] == [text[:at].strip(), "go on", "So, eggs"]
    assert talk.type("say that again") == text
    assert talk.type("go on") == "eggs and rice."


def test_a_question_is_put_afresh_after_an_aside(talk):
    text, _ = respond(talk, Request("set a timer"))
    cut(talk, Bookmark(1, text, 0), text, 3)
    talk.say("what time is it")
    again, outputs = respond(talk, Resume(Bookmark(1, text, 0), "So,"))
    assert again == f"So, {text}"
    assert any(isinstance(output, Question) for output in outputs)


class Teller:
    def answer(self, query, cancellation):
        yield from ["The end."] if query.continuing else ["Once there was a fox. ", "It ran. ", "It hid."]

    def fit(self, text):
        return "open"

    def close(self):
        pass


def test_what_a_fallback_had_written_comes_first_and_then_it_writes_on(tmp_path):
    talk, cancellation = Talk(tmp_path, integrations=Integrations((Teller(),))), Cancellation()
    outputs = talk.responder.respond(Request("tell me a fable of old"), cancellation)
    text = next(output for output in outputs if isinstance(output, Say)).text.strip()
    cancellation.cancel()
    outputs.close()
    cut(talk, Bookmark(1, text, 0), text, 4)
    assert respond(talk, Resume(Bookmark(1, text, 0)))[0] == text
    talk.responder.report(Bookmark(1, text, len(text)))
    talk.responder.report(Turn("assistant", text))
    assert respond(talk, Resume(Bookmark(1, text, len(text))))[0] == "The end."
    talk.responder.close()
