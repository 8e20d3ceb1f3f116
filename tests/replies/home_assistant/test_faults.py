import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from heedful.config.integrations import HomeAssistantSettings, LlmSettings
from heedful.config.settings import Settings
from heedful.replies.contract import Cancellation
from heedful.replies.home_assistant.fallback import NOT_UNDERSTOOD
from heedful.replies.integrations import open_integrations
from heedful.replies.plan import ActionFailed, ActionInDoubt
from tests.fakes.home_assistant import TOKEN, FlakyHome, matched
from tests.fakes.queries import outputs, query, spoken
from tests.fakes.servers import PATIENCE_S, TcpServer, closed_port, self_signed
from tests.rig.waiting import wait_for

DRY_RUN = "conversation/agent/homeassistant/debug"


@pytest.fixture
def home(tmp_path):
    with FlakyHome(tmp_path) as home:
        yield home


def client(settings, **sections):
    return open_integrations(Settings(home_assistant=settings, **sections)).fallbacks[0]


def planned(home, text):
    (plan,) = outputs(client(home.settings()), text)
    assert not home.acts()
    return plan.steps[0]


def run(home, step, **more):
    return open_integrations(Settings(home_assistant=home.settings(**more))).actions[step.action](step)


@pytest.mark.parametrize("fault", ["hang up", "stall", "garble"])
@pytest.mark.parametrize(
    ("text", "command"),
    [("turn off the lamp", "conversation/process"), ("unlock the front door", "call_service")],
)
def test_a_command_that_may_have_run_is_in_doubt_and_sent_once(home, text, command, fault):
    step = planned(home, text)
    home.faults[command] = fault
    # On a busy machine the short deadline may pass before the command is even sent.
    for timeout_s in (0.2, 2, 20) if fault == "stall" else (PATIENCE_S,):
        with pytest.raises((ActionInDoubt, ActionFailed)) as raised:
            run(home, step, timeout_s=timeout_s)
        if raised.type is ActionInDoubt:
            break
    assert raised.type is ActionInDoubt
    assert len(wait_for(home.acts)) == 1


def test_an_exception_in_its_answer_is_not_read_out(home):
    step = planned(home, "turn off the lamp")
    home.faults["conversation/process"] = "crash"
    with pytest.raises(ActionInDoubt, match="can't tell whether it happened"):
        run(home, step)


def test_a_connection_lost_before_the_command_is_a_plain_failure(home):
    step = planned(home, "turn off the lamp")
    home.faults[DRY_RUN] = "hang up"
    with pytest.raises(ActionFailed, match="can't reach"):
        run(home, step)
    assert not home.acts()


@pytest.mark.parametrize("meaning", [None, matched("HassTurnOff", "lock.front_door")])
def test_a_sentence_whose_meaning_has_changed_is_not_sent(home, meaning):
    step = planned(home, "turn off the lamp")
    home.readings["turn off the lamp"] = meaning
    with pytest.raises(ActionFailed, match="changed"):
        run(home, step)
    assert not home.acts()


def test_a_confirmed_step_runs_on_the_stored_entity_and_claims_no_more_than_its_state(home):
    step = planned(home, "unlock the front door")
    home.readings["unlock the front door"] = matched("HassTurnOff", "lock.back_door")
    assert run(home, step).say == "I've asked Home Assistant to unlock the front door."
    assert [act["target"] for act in home.acts()] == [{"entity_id": ["lock.front_door"]}]


def test_a_lock_that_went_away_meanwhile_is_a_failure(home):
    step = planned(home, "unlock the front door")
    del home.states["lock.front_door"]
    with pytest.raises(ActionFailed, match="front door is unavailable"):
        run(home, step)


@pytest.mark.parametrize(
    "reading", [None, {**matched("HassTurnOff", "light.lamp"), "match": False}, matched("HassTurnOff"), 7]
)
def test_without_a_match_and_a_target_nothing_is_sent(home, reading):
    home.readings["turn off the lamp"] = reading
    assert outputs(client(home.settings()), "turn off the lamp") == [NOT_UNDERSTOOD]
    assert outputs(client(home.settings()), "turned off the lamb") == [NOT_UNDERSTOOD]
    assert outputs(client(home.settings()), "don't unlock the front door") == []
    assert not home.acts()


def test_a_failed_dry_run_sends_nothing(home):
    home.faults[DRY_RUN] = "error"
    assert spoken(client(home.settings()), "turn off the lamp") == "Home Assistant gave an error."
    assert not home.acts()


def test_a_stop_ends_the_wait(home):
    home.faults[DRY_RUN] = "stall"
    cancellation = Cancellation()
    with ThreadPoolExecutor(1) as pool:
        answer = client(home.settings(timeout_s=5 * PATIENCE_S)).answer(
            query("turn off the lamp"), cancellation
        )
        waiting = pool.submit(list, answer)
        wait_for(lambda: home.commands)
        cancellation.cancel()
        assert waiting.result(PATIENCE_S) == []


def test_when_it_is_down_only_open_questions_go_on_to_the_model(home):
    with closed_port() as port:
        url = f"http://127.0.0.1:{port}"
        fallback = client(HomeAssistantSettings(url, home.token_file), llm=LlmSettings(url))
        assert spoken(fallback, "switch the kettle on") == "I can't reach Home Assistant right now."
        assert spoken(fallback, "why is the sky blue") == ""


def test_another_kind_of_server_is_not_sent_the_token(home, caplog):
    def serve(connection):
        received.append(connection.recv(9999))
        connection.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")

    received = []
    with TcpServer(serve) as server:
        settings = HomeAssistantSettings(f"http://127.0.0.1:{server.port}", home.token_file)
        assert "can't reach" in spoken(client(settings), "turn off the lamp")
    assert "home_assistant.url" in caplog.text
    assert TOKEN.encode() not in b"".join(received)


def test_a_refused_token_is_explained_and_never_logged(home, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.ERROR, "websockets.server")
    caplog.handler.setLevel(logging.DEBUG)
    home.token_file.write_text("swordfish")
    assert "valid access token" in spoken(client(home.settings()), "turn off the lamp")
    assert "token_file" in caplog.text and "swordfish" not in caplog.text


def test_an_untrusted_certificate_is_refused(home, tmp_path):
    with TcpServer(tls=self_signed(tmp_path)[2]) as server:
        settings = HomeAssistantSettings(f"https://127.0.0.1:{server.port}", home.token_file)
        assert "don't trust" in spoken(client(settings), "turn off the lamp")
