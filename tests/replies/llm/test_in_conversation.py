"""The model behind the real responder, skills and store."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from heedful.config.integrations import LlmSettings
from heedful.config.settings import Settings
from heedful.conversation.exchange import Request, Turn
from heedful.replies.contract import Cancellation
from heedful.replies.llm import warm_up
from heedful.replies.llm.fallback import UNUSABLE_CALL
from heedful.replies.llm.prompt import INTERRUPTED
from heedful.speaking.sentences import SentenceStream
from tests.fakes.servers import (
    PATIENCE_S,
    STALL,
    STREAMING,
    ChatServer,
    calls,
    event,
    refuses,
    says,
)
from tests.replies.talking import Talk
from tests.rig.waiting import wait_for


@pytest.fixture
def server():
    with ChatServer(says("Fine.")) as server:
        yield server


@pytest.fixture
def talk(tmp_path, server):
    talk = Talk(tmp_path, Settings(llm=LlmSettings(server.url, timeout_s=PATIENCE_S)))
    yield talk
    talk.responder.close()


def test_a_skills_request_never_reaches_the_model_but_its_cut_action_reaches_the_prompt(talk, server):
    talk.say("set a timer for ten minutes", cut_after="Timer")
    assert not server.requests
    talk.say("is that enough for pasta")
    _, asked, cut, again = (message["content"] for message in server.requests[0]["messages"])
    assert "10 minutes. Status: done." in asked
    assert (cut, again) == ("Timer", f"{INTERRUPTED} is that enough for pasta")


def test_go_on_speaks_the_rest_of_a_finished_answer_without_asking_again(talk, server):
    server.scripts = [says("Owls hunt at night. They fly silently, and see well.")]
    talk.say("tell me about owls", cut_after="They fly")
    assert talk.say("go on") == "They fly silently, and see well."
    assert len(server.requests) == 1


def test_go_on_has_the_model_finish_an_answer_that_the_stop_ended(talk, server):
    server.scripts = [[STREAMING, event(content="Owls hunt at night. They fly"), STALL], says("They glide.")]
    cancellation = Cancellation()
    reply = talk.responder.respond(Request("tell me about owls"), cancellation)
    next(reply)
    cancellation.cancel()
    reply.close()
    talk.responder.report(Turn("assistant", "Owls hunt at night.", True, "They", "fly"))
    assert talk.say("go on") == "They glide."
    assert server.requests[1]["messages"][2] == {"role": "assistant", "content": "Owls hunt at night."}


def test_a_timer_comes_due_while_the_model_is_silent(talk, server):
    server.scripts, cancellation = [[STALL]], Cancellation()
    talk.wait(0)
    talk.say("set a tea timer for a minute")
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(list, talk.responder.respond(Request("tell me about owls"), cancellation))
        wait_for(lambda: server.requests)
        rings, still_waiting = talk.wait(60), not reply.done()
        cancellation.cancel()
    assert ([ring.text for ring in rings], still_waiting) == (["Your tea timer is done."], True)


def test_an_aside_split_across_chunks_is_not_spoken(talk, server):
    server.scripts = [says("*cle", "ars thr", "oat* Owls *", "*hunt** at night. *wi", "nks*")]
    talk.say("tell me about owls")
    sentences = SentenceStream("en")
    spoken = [piece for output in talk.outputs for piece in sentences.feed(output.text)]
    assert [*spoken, *sentences.finish()] == ["Owls hunt at night."]


def test_the_model_can_neither_skip_nor_answer_a_confirmation(talk, server):
    talk.say("add milk to the shopping list")
    delete = ("list_delete", json.dumps({"name": "shopping", "confirmed": True}))
    server.scripts = [calls(delete), says("Yes."), calls(("confirm", "{}"))]
    assert talk.say("I would like a clean slate").endswith("Delete the shopping list?")
    talk.say("what would you do in my place")
    assert UNUSABLE_CALL in talk.say("you decide for me then my friend")
    assert "milk" in talk.say("what is on the shopping list")


def test_the_warm_up_waits_for_the_server_and_begins_like_a_real_prompt(tmp_path, server, monkeypatch):
    monkeypatch.setattr(warm_up, "_RETRY_S", 0.01)
    server.scripts = [refuses(503, "Loading model"), [STALL], says("Fine.")]
    talk = Talk(tmp_path, Settings(llm=LlmSettings(server.url, timeout_s=PATIENCE_S, warm_up=True)))
    talk.wait(1)
    wait_for(lambda: len(server.requests) == 2 and len(server.scripts) == 1)
    assert talk.say("tell me about owls") == "Fine."
    assert not server.hung_up.is_set()  # that would make Ollama abandon the model it is loading
    talk.responder.close()
    assert server.hung_up.wait(PATIENCE_S)
    _, warm, real = server.requests
    assert (warm["tools"], warm["messages"][0]) == (real["tools"], real["messages"][0])
    talk.responder.close()
