"""From the microphone to a real llama.cpp server and back."""

import pytest

from heedful.replies.llm.prompt import INTERRUPTED, quoted
from heedful.replies.matching.tokens import words_of
from tests.conftest import ROOT
from tests.fakes.servers import Tap
from tests.servers.scenes import replay

pytestmark = pytest.mark.long


def test_an_interrupted_answer_reaches_the_next_prompt_only_as_far_as_it_was_heard(llama, tmp_path):
    with Tap(llama.port) as tap:
        config = f'[llm]\nurl = "{tap.url}"\nmax_tokens = 90\ntimeout_s = 300\noptions.temperature = 0'
        events, history = replay(ROOT / "examples/scenes/llm_interrupted.toml", config, tmp_path)
    for turn in history:
        print(turn)
    first, cut, second, answer = history
    assert [event["type"] for event in events].count("restored") >= 1
    assert cut["interrupted"] and cut["text"] and cut["unheard"] and answer["text"]

    assert len(tap.requests) == 2
    system, *messages = tap.requests[1]["messages"]
    assert messages[0]["content"].endswith(first["text"])
    assert messages[1:] == [
        {"role": "assistant", "content": quoted(cut["text"])},
        {"role": "user", "content": f"{INTERRUPTED} {second['text']}"},
    ]
    assert system == tap.requests[0]["messages"][0]
    assert "okay" not in words_of(str(messages))
