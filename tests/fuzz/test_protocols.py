"""Whatever a server or a control client sends, the result is a value or the one kind of error."""

import io
import json
from contextlib import suppress
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from heedful.config.integrations import HomeAssistantSettings
from heedful.errors import HeedfulError
from heedful.hearing.remote import frame, read_frame
from heedful.network import Address
from heedful.replies.home_assistant.client import Entity, parse_reading
from heedful.replies.home_assistant.steps import steps_for
from heedful.replies.home_assistant.wording import bare, is_for_the_house, parts
from heedful.replies.llm.reasoning import ReasoningFilter
from heedful.replies.llm.stream import BrokenStream, read_deltas
from heedful.replies.matching.tokens import words_of
from heedful.service.commands import Commands
from heedful.service.diary import Diary
from heedful.service.handle import Status

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)


def shaped(**fields):
    """An object with some of these fields, any of which may be of the wrong kind."""
    return st.fixed_dictionaries({}, optional={name: value | SCALARS for name, value in fields.items()})


def mixed(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=12).map("".join)


COMMAND = st.sampled_from(["status", "say", "ask", "decide", "stop", "press", "mute", "notes", "forget"])


@given(
    shaped(command=COMMAND | st.lists(COMMAND), text=st.text(), id=st.text(), confirm=SCALARS, muted=SCALARS)
)
def test_a_control_command_is_answered_or_refused(line):
    live = mock.MagicMock(status=lambda: Status("idle", 70, False, False, None), ask=lambda prompt: "Yes.")
    with suppress(HeedfulError):
        assert json.dumps(Commands(live, Diary(), dict).answer(line))
    assert all(isinstance(call.args[0], bool) for call in live.set_muted.call_args_list)
    assert all(isinstance(call.args[0], str) for call in live.say.call_args_list)


CALL = shaped(index=st.lists(SCALARS), function=shaped(name=st.just("a"), arguments=st.just("{}")))
CHOICE = shaped(delta=shaped(content=st.text(), tool_calls=st.lists(CALL)), finish_reason=st.just("stop"))


@given(st.lists(shaped(choices=st.lists(CHOICE, max_size=2)), max_size=4), st.binary(max_size=20))
def test_a_chat_stream_ends_with_a_reason_or_is_broken(chunks, tail):
    stream = io.BytesIO("".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks).encode() + tail)
    with suppress(BrokenStream):
        *middle, last = read_deltas(lambda limit: stream.read(7))
        assert last.finish_reason and not any(delta.calls for delta in middle)
        assert all(isinstance(delta.text, str) for delta in (*middle, last))


@given(
    mixed("<think>", "</think>", "<THI", "NK>", "<", "[", "]", "[Today is", "<|end|>", "word "),
    st.integers(1, 9),
)
def test_the_spoken_words_do_not_depend_on_the_chunks(text, size):
    whole, pieces = ReasoningFilter(), ReasoningFilter()
    spoken = "".join(pieces.feed(text[start : start + size]) for start in range(0, len(text), size))
    assert spoken + pieces.finish() == whole.feed(text) + whole.finish()


@given(
    shaped(
        type=st.text(), data=shaped(text=st.text()), data_length=st.integers(-2, 30), payload_length=SCALARS
    ),
    st.binary(),
)
def test_a_wyoming_frame_is_read_or_refused(header, rest):
    with suppress(ConnectionError):
        kind, data = read_frame(io.BytesIO(json.dumps(header).encode() + b"\n" + rest))
        assert isinstance(kind, str) and isinstance(data, dict)


@given(st.text(), st.dictionaries(st.text(), st.text()), st.binary())
def test_wyoming_frames_survive_the_trip(kind, data, payload):
    stream = io.BytesIO(frame(kind, data, payload) * 2)
    assert [read_frame(stream), read_frame(stream)] == [(kind, data)] * 2


@given(
    shaped(
        intent=shaped(
            name=st.sampled_from(["HassTurnOff", "HassToggle", "HassSetPosition", "HassOpenCover"])
        ),
        details=shaped(position=shaped(value=SCALARS)),
    )
)
def test_no_dry_run_lets_a_lock_be_opened_unasked(result):
    everything_safe = HomeAssistantSettings(safe=("*",))
    steps = steps_for("words", parse_reading(result), [Entity("lock.a", "A", "locked")], everything_safe)
    assert all(step.question or step.arguments["service"] == "lock.lock" for step in steps)


@given(
    mixed(
        "don't ",
        "not ",
        "never ",
        "wait, ",
        "please ",
        "and ",
        "unlock ",
        "the door ",
        "thanks",
        "stop ",
        ", ",
    )
)
def test_tidying_a_command_keeps_its_negation(text):
    assert words_of(bare(text)).count("not") == words_of(text).count("not")
    assert len(parts(text)) != 1
    assert is_for_the_house(text) in (True, False)


@given(mixed("host", ":", "80", "/", "[", "]", "::1", "@", ".", "%", "\r\n", " ", "é"))
def test_an_accepted_url_is_safe_in_a_request_line(rest):
    try:
        address = Address.parse(f"http://{rest}", ("http",))
    except ValueError as error:
        assert "://host" not in str(error)
    else:
        assert all("!" <= character <= "~" for character in f"{address}{address.path}")
        assert 0 < address.port < 65_536
