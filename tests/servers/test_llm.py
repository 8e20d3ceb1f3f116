"""Against a real llama.cpp server. Its 135M model shows the mechanics, and nothing about good answers."""

import re
import shlex
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from heedful.config.integrations import LlmSettings
from heedful.config.settings import Settings, load_settings
from heedful.replies.contract import Cancellation
from heedful.replies.fallback import Integrations
from heedful.replies.llm.fallback import EXPLANATIONS, LanguageModel
from heedful.replies.llm.judge import load_judge
from heedful.service.connections import check_connections
from tests.conftest import ROOT
from tests.fakes.queries import assistant, query, spoken, user
from tests.fakes.servers import Tap, self_signed
from tests.replies.talking import Talk
from tests.rig.waiting import wait_for
from tests.servers.processes import HERE, INSTALLED, Llama

pytestmark = pytest.mark.long

ENDLESS = {"max_tokens": 3000, "options": {"ignore_eos": True}}


def settings(url, **more):
    return Settings(llm=LlmSettings(url, "chat", **{"timeout_s": 300, "options": {"temperature": 0}, **more}))


def metric(server, name):
    return int(re.search(rf"^llamacpp:{name} (\d+)", server.text("/metrics"), re.M)[1])


def test_it_answers_after_an_interruption(llama):
    history = user("Tell me about Mars."), assistant("Mars is red", interrupted=True, unheard="and cold.")
    model = LanguageModel(settings(llama.url, max_tokens=30))
    assert "Paris" in spoken(model, "What is the capital of France?", *history)
    assert next(check_connections(settings(llama.url))).ok


def test_a_stop_really_stops_the_server(llama):
    model, extra, delays = LanguageModel(settings(llama.url, **ENDLESS)), [], []
    for _ in range(5):
        cancellation = Cancellation()
        answer = model.answer(query("Tell me a long story."), cancellation)
        for _ in range(5):
            next(answer)
        assert llama.busy()
        before, began = metric(llama, "n_decode_total"), time.monotonic()
        cancellation.cancel()  # with the generator suspended, as it is while a sentence is handed on
        wait_for(lambda: not llama.busy())
        delays.append(time.monotonic() - began)
        extra.append(metric(llama, "n_decode_total") - before)
        assert list(answer) == []
    print(f"after a stop: {extra} more tokens of 3000 allowed; idle after {statistics.median(delays):.2f} s")
    assert max(extra) < 1000


def test_a_stop_while_the_prompt_is_being_read(llama):
    model, cancellation = LanguageModel(settings(llama.url, **ENDLESS)), Cancellation()
    before = metric(llama, "n_decode_total")
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(list, model.answer(query("Sum up: " + "the tide came in, " * 200), cancellation))
        wait_for(llama.busy)
        began = time.monotonic()
        cancellation.cancel()
        answer.result()
        freed = time.monotonic()
    wait_for(lambda: not llama.busy())
    print(f"client free after {(freed - began) * 1000:.1f} ms, server after {time.monotonic() - began:.2f} s")
    assert metric(llama, "n_decode_total") - before < 1000


def test_the_judge_is_heard_while_a_reply_is_being_generated(llama):
    answer = LanguageModel(settings(llama.url, **ENDLESS)).answer(query("Tell me a story."), Cancellation())
    next(answer)
    patient = settings(llama.url, judge=True)
    object.__setattr__(patient.llm, "judge_timeout_s", 300)
    assert load_judge(patient)("Once upon a time", "oh that's nice") in (True, False)
    assert llama.busy()
    answer.close()


def test_history_that_overflows_the_context_is_shortened(llama):
    history = [
        entry for n in range(9) for entry in (user("Count.", ago_s=99 - n), assistant("1 2 " * 150, 99 - n))
    ]
    with Tap(llama.port) as tap:
        model = LanguageModel(settings(tap.url, max_tokens=16))
        model._prompts._settings = replace(model._settings, prompt_chars=200_000)
        assert spoken(model, "Say hello.", *history) not in EXPLANATIONS.values()
    assert len(tap.requests[-1]["messages"]) < len(tap.requests[0]["messages"])


def test_a_real_tool_call_waits_for_the_users_own_yes(tmp_path):
    class OneTool(LanguageModel):
        def answer(self, query, cancellation):
            (tool,) = [tool for tool in query.tools if tool.name == "list_delete"]
            slots = {slot: {"type": "string", "enum": ["shopping"]} for slot in tool.parameters["properties"]}
            tool = replace(tool, parameters={"type": "object", "properties": slots, "required": list(slots)})
            return super().answer(replace(query, tools=[tool], history=()), cancellation)

    # So small a model calls a tool only when the server's grammar leaves it no choice.
    forced = {"tool_choice": "required", "temperature": 0, "parallel_tool_calls": False}
    with Llama(tmp_path, "--chat-template-file", HERE / "tools.jinja") as llama:
        model = OneTool(settings(llama.url, options=forced, max_tokens=80))
        talk = Talk(tmp_path / "state", integrations=Integrations([model]))
        talk.say("add milk to the shopping list")
        print(talk.say("I would like a clean slate"))
        assert talk.question.consent
        assert talk.actions()[-1]["state"] == "asked"
        talk.say("yes")
        assert (talk.actions()[-1]["state"], talk.actions()[-1]["outcome"]) == ("done", "confirmed")


def test_a_server_that_dies_in_mid_reply_is_explained_and_skills_go_on(tmp_path):
    with Llama(tmp_path) as llama:
        answer = LanguageModel(settings(llama.url, **ENDLESS)).answer(
            query("Tell me a story."), Cancellation()
        )
        next(answer)
        llama.stop(kill=True)
        assert list(answer)[-1] == "\n" + EXPLANATIONS["cut"]
        talk = Talk(tmp_path / "state", settings(llama.url))
        assert talk.say("Why is the sky blue?") == EXPLANATIONS["down"]
        assert "10 minutes" in talk.say("set a timer for ten minutes")


def test_the_installed_unit_starts_a_server_that_the_installed_settings_reach(tmp_path):
    server, model = INSTALLED / "llama/bin/llama-server", INSTALLED / "models/chat.gguf"
    subprocess.run(
        [ROOT / "scripts/install-llm", "--root", tmp_path, "--server", server, "--model", model], check=True
    )
    unit = (tmp_path / "etc/systemd/system/heedful-llm.service").read_text().replace("\\\n", "")
    command = shlex.split(re.search("^ExecStart=(.*)", unit, re.M)[1].replace("/opt/", f"{tmp_path}/opt/"))
    installed = Llama(tmp_path)
    installed.command = lambda: [*command, "--port", installed.port, "--threads", 1]
    config = tmp_path / "etc/heedful/heedful.toml"
    config.write_text(config.read_text().replace("8731", str(installed.port)))
    with installed:
        assert next(check_connections(load_settings(config))).ok


def test_tls_and_a_key_are_both_checked(tmp_path):
    certificate, key, _ = self_signed(tmp_path)
    (tmp_path / "key").write_text("hunter2\n")
    llama = Llama(
        tmp_path, "--ssl-cert-file", certificate, "--ssl-key-file", key, "--api-key-file", tmp_path / "key"
    )

    def attempt(**more):
        return next(check_connections(settings(llama.url.replace("http", "https"), **more)))

    llama.ready = lambda: attempt(ca_file=certificate, key_file=tmp_path / "key").ok
    with llama:
        assert "not trusted" in attempt(key_file=tmp_path / "key").detail
        assert "llm.key_file" in attempt(ca_file=certificate).detail
