import json
import logging
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from heedful.config.integrations import LlmSettings
from heedful.config.settings import Settings
from heedful.replies.contract import Cancellation
from heedful.replies.fallback import Tool
from heedful.replies.llm import fallback
from heedful.replies.llm.fallback import EXPLANATIONS, NO_ANSWER, OUT_OF_ROOM, UNUSABLE_CALL, LanguageModel
from heedful.replies.llm.judge import load_judge
from heedful.replies.plan import Plan
from tests.fakes.queries import assistant, outputs, query, spoken, user
from tests.fakes.servers import (
    PATIENCE_S,
    STALL,
    STREAMING,
    ChatServer,
    calls,
    closed_port,
    event,
    read_request,
    refuses,
    says,
    self_signed,
)
from tests.rig.waiting import wait_for

TOOLS = [Tool("timer", "Set a timer.", {"type": "object"}, lambda arguments: Plan(say=str(arguments)))]


def settings(url, **more):
    return Settings(llm=LlmSettings(url, "tiny", **{"timeout_s": 5 * PATIENCE_S, **more}))


def model(server, **more):
    return LanguageModel(settings(server.url, **more))


def test_words_come_before_the_reply_is_complete_and_closing_hangs_up():
    with ChatServer([STREAMING, event(content="Paris"), STALL]) as server:
        answer = model(server).answer(query("Capital?"), Cancellation())
        assert next(answer) == "Paris"
        answer.close()
        assert server.hung_up.wait(PATIENCE_S)


@pytest.mark.parametrize(
    "script", [[STALL], [STREAMING, STALL], [STREAMING, event(content="<think>"), STALL]]
)
def test_a_stop_from_another_thread_hangs_up_and_says_nothing(script, caplog):
    with ChatServer(script) as server, ThreadPoolExecutor(1) as pool:
        cancellation = Cancellation()
        answer = pool.submit(list, model(server).answer(query("Capital?"), cancellation))
        wait_for(lambda: server.requests)
        cancellation.cancel()
        assert answer.result(PATIENCE_S) == []
        assert server.hung_up.wait(PATIENCE_S)
    assert not caplog.records


def test_the_quirks_of_real_streams():
    script = [
        STREAMING,
        b": keep-alive\r\n\r\n",
        event(role="assistant", content=None),
        event(reasoning_content="secret", reasoning="secret"),
        b'data: {"choices": [], "usage": {}}\n\ndata:{"choices": [{"delta": {"content": "\\n\\nCaf\xc3',
        b'\xa9"}}]}\n\n',
        event("stop", content="."),
    ]
    with ChatServer(script) as server:
        assert spoken(model(server), "Where?") == "Café."


@pytest.mark.parametrize(
    ("script", "trouble"),
    [
        (refuses(503, "Loading model"), "loading"),
        (refuses(503, "server overloaded"), "slow"),
        (refuses(401, "bad key hunter2"), "key"),
        (refuses(404, "model 'tiny' not found"), "model"),
        (refuses(404, "File Not Found"), "refused"),
        (refuses(500, "cannot parse: my diary"), "refused"),
        (refuses(400, "exceeds the available context size"), "too_long"),
        ([b"HTTP/1.1 307 Moved\r\nLocation: /v2\r\n\r\n"], "refused"),
        ([b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>"], "refused"),
        ([b"not http\r\n"], "cut"),
        ([], "cut"),
    ],
)
def test_a_failure_gets_one_explanation_and_logs_no_secret(script, trouble, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    (tmp_path / "key").write_text("hunter2\n")
    with ChatServer(script) as server:
        assert outputs(model(server, key_file=tmp_path / "key"), "Read my diary") == [EXPLANATIONS[trouble]]
        assert "Authorization: Bearer hunter2\n" in server.heads[0]
    assert caplog.text and "hunter2" not in caplog.text and "diary" not in caplog.text


@pytest.mark.parametrize(
    "ending",
    [
        b"",
        b"data: [DONE]\n\n",
        b'data: {"error": {"message": "oom"}}\n\n',
        b'error: {"message": "oom"}\n\n',
        b'data: {"choices": [{"del',
        b"data: " + b"x" * 300_000,
    ],
    ids=range(6),
)
def test_a_reply_cut_off_keeps_its_words_and_is_not_asked_for_again(ending):
    with ChatServer([STREAMING, event(content="It is"), ending]) as server:
        assert spoken(model(server), "Well?") == "It is\n" + EXPLANATIONS["cut"]
        assert len(server.requests) == 1


def test_endless_reasoning_earns_no_time():
    class Brooding(ChatServer):
        def serve(self, connection):
            connection.sendall(STREAMING)
            while True:
                connection.sendall(event(reasoning="hm"))

    with Brooding() as server:
        said = spoken(model(server, timeout_s=0.2), "Well?")
    assert said == EXPLANATIONS["slow"]


def test_a_server_that_is_down_is_explained_once_to_side_talk_and_always_to_a_request():
    with closed_port() as port:
        llm = LanguageModel(settings(f"http://127.0.0.1:{port}/v1"))
        said = [spoken(llm, "Why?", addressed=addressed) for addressed in (False, False, True)]
    assert said == [EXPLANATIONS["down"], "", EXPLANATIONS["down"]]


def test_an_untrusted_server_gets_nothing(tmp_path):
    certificate, _, context = self_signed(tmp_path)
    with ChatServer(says("Hi."), tls=context) as server:
        assert spoken(model(server), "Hello") == EXPLANATIONS["untrusted"]
        assert not server.requests
        assert spoken(model(server, ca_file=certificate), "Hello") == "Hi."


def test_a_prompt_that_overflows_is_tried_with_less_history():
    history = [
        entry for n in range(20) for entry in (user("q", ago_s=99 - n), assistant("word " * 50, 99 - n))
    ]
    with ChatServer(refuses(400, "exceeds the available context size"), says("Fine.")) as server:
        assert spoken(model(server), "And?", *history) == "Fine."
        assert len(server.requests[1]["messages"]) < len(server.requests[0]["messages"]) / 2


def test_a_model_without_tools_still_talks_and_is_not_offered_them_again():
    with ChatServer(refuses(400, "tiny does not support tools"), says("Hi.")) as server:
        llm = model(server)
        assert [spoken(llm, "Hello", tools=TOOLS) for _ in range(2)] == ["Hi.", "Hi."]
        assert ["tools" in request for request in server.requests] == [True, False, False]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (
            calls(("timer", '{"m": 1}'), ("timer", '{"m":1}'), ("timer", "")),
            [Plan(say="{'m': 1}"), Plan(say="{}")],
        ),
        (
            [
                STREAMING,
                *(event(tool_calls=[{"function": {"name": "timer", "arguments": {"m": m}}}]) for m in (1, 2)),
                event("stop"),
            ],
            [Plan(say="{'m': 1}"), Plan(say="{'m': 2}")],
        ),
        (calls(("timer", "{}"), ("confirm", "{}")), [UNUSABLE_CALL]),
        (calls(("timer", '{"m": ')), [UNUSABLE_CALL]),
        (calls(("timer", "[1]")), [UNUSABLE_CALL]),
        (calls(*(("timer", f'{{"m": {m}}}') for m in range(7))), [UNUSABLE_CALL]),
        (calls(("timer", "{}"), finish_reason="length"), [UNUSABLE_CALL]),
        (calls(("timer", "{}"))[:-1], [EXPLANATIONS["cut"]]),
    ],
)
def test_only_whole_valid_calls_become_plans(script, expected):
    with ChatServer(script) as server:
        assert outputs(model(server), "Time it", tools=TOOLS) == expected


@pytest.mark.parametrize(
    ("tokens", "addressed", "expected"),
    [
        (("PA", "SS"), False, ""),
        (("<think></think>\n", "Pass", "."), False, ""),
        (("PASS", " - not for me"), False, ""),
        (("Pass", "over is in April."), False, "Passover is in April."),
        (("Pass", " the", " ball."), False, "Pass the ball."),
        (("PASS",), True, "PASS"),
        (("<think>hm</think>", " "), True, NO_ANSWER),
    ],
)
def test_the_model_may_pass_only_on_words_that_had_no_wake_word(tokens, addressed, expected):
    with ChatServer(says(*tokens)) as server:
        assert spoken(model(server), "Something", addressed=addressed) == expected


def test_the_owner_can_keep_all_unaddressed_words_from_the_model():
    with ChatServer(says("Hi.")) as server:
        assert spoken(model(server, unaddressed="never"), "Something", addressed=False) == ""
        assert not server.requests


def test_a_reply_that_never_ends_is_ended():
    with ChatServer([STREAMING, *[event(content="la la la ")] * 100, STALL]) as server:
        assert spoken(model(server, max_tokens=16), "Sing").endswith("\n" + OUT_OF_ROOM)


@pytest.mark.parametrize(
    ("script", "opinion"),
    [
        (says("Yes"), True),
        (says("<think></think>", " no", "."), False),
        (says("No", "body"), None),
        (says(), None),
        (refuses(503, "Loading model"), None),
        ([STALL], None),
    ],
)
def test_the_judge_gives_an_opinion_or_none(script, opinion):
    with ChatServer(script) as server:
        judge = load_judge(
            settings(server.url, judge=True, judge_timeout_s=0.05 if STALL in script else PATIENCE_S)
        )
        assert judge("Your order will", "what about Friday") is opinion
        assert load_judge(settings(server.url)) is None


def test_a_request_over_the_budget_is_refused_and_not_cut():
    with ChatServer(says("Hi.")) as server:
        assert spoken(model(server, prompt_chars=1500), "why " * 500) == EXPLANATIONS["too_long"]
        assert not server.requests


class Trickling(ChatServer):
    def serve(self, connection):
        read_request(connection)
        connection.sendall(STREAMING + event(content="Well"))
        while True:
            connection.sendall(self.scripts[0])
            time.sleep(0.01)


@pytest.mark.parametrize(
    "drip",
    [
        event(content="\n"),
        event(tool_calls=[{"index": 0}]),
        event(tool_calls=[{"function": {"name": "timer", "arguments": " "}}]),
    ],
)
def test_blanks_and_empty_fragments_earn_no_time(drip):
    with Trickling(drip) as server:
        assert spoken(model(server, timeout_s=0.2, max_tokens=4096), "Well?").endswith(EXPLANATIONS["slow"])


def test_a_whole_reply_has_a_deadline(monkeypatch):
    monkeypatch.setattr(fallback, "_SLOWEST_TOKEN_S", 0)
    with Trickling(event(content="a")) as server:
        assert spoken(model(server, timeout_s=0.3, max_tokens=4096), "Well?").endswith(EXPLANATIONS["slow"])


def test_halves_of_a_surrogate_pair_are_joined_or_dropped():
    with ChatServer(
        says("Hi \ud83d", "\ude00 there\udc00", "\ud83d"), calls(("timer", r'{"a": "\ud83d"}'))
    ) as server:
        llm = model(server)
        assert spoken(llm, "Hello") == "Hi 😀 there"
        assert outputs(llm, "Time it", tools=TOOLS) == [Plan(say="{'a': '\ufffd'}")]


@pytest.mark.parametrize("indent", [None, 2])
def test_an_answer_that_is_not_streamed_is_used(indent):
    def whole(**message):
        body = json.dumps({"choices": [{"message": message}]}, indent=indent).encode()
        return [b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n", body]

    two = [{"function": {"name": "timer", "arguments": f'{{"m": {m}}}'}} for m in (1, 2)]
    head, body = whole(content="It is")
    with ChatServer(
        whole(content="Paris."), whole(content=None, tool_calls=two), [head, body[:-4]]
    ) as server:
        llm = model(server)
        assert spoken(llm, "Capital?") == "Paris."
        assert outputs(llm, "Time it", tools=TOOLS) == [Plan(say="{'m': 1}"), Plan(say="{'m': 2}")]
        assert spoken(llm, "Well?") == EXPLANATIONS["cut"]


def test_a_model_that_loads_slowly_keeps_a_client_through_later_questions():
    with ChatServer([STALL]) as server:
        llm = model(server, timeout_s=0.3)
        assert spoken(llm, "Why?") == EXPLANATIONS["slow"]
        wait_for(lambda: server.hung_up.is_set() and [r for r in server.requests if r["max_tokens"] == 1])
        assert spoken(llm, "Why?") == EXPLANATIONS["slow"]
        wait_for(lambda: len(server.requests) == 3 and server.open == 1)
        llm.close()
        wait_for(lambda: server.open == 0)
        assert len(server.requests) == 3


def test_a_temperature_is_sent_unless_the_owner_or_the_server_says_otherwise():
    with ChatServer(
        says("A."), says("B."), refuses(400, "temperature is not supported"), says("C.")
    ) as server:
        for options in ({}, {"temperature": 0.1}, {}):
            spoken(model(server, options=options), "Hello")
        assert [request.get("temperature") for request in server.requests] == [0.7, 0.1, 0.7, None]
