"""Whatever a configuration, scene, word list or replay's record holds, it is read or refused in words."""

import dataclasses
import functools
import json
import types
import typing
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from heedful.bench.scene import Scene
from heedful.config.settings import Settings
from heedful.config.tables import from_table, read_toml
from heedful.config.word_lists import WordLists
from heedful.errors import ConfigError, HeedfulError
from heedful.explain.narration import narrate
from heedful.explain.sources import from_replay
from heedful.explain.timeline import page

WORDS = ("", " ", "\0", "~nobody/x", "auto", "22:00", "24:61", "http://[", "http://a", "{", "٣", "x" * 300)
SCALARS = st.one_of(
    st.sampled_from([0, 1, -1, 0.5, 10**400, float("nan"), float("inf"), True, *WORDS]),
    st.text(max_size=6),
    st.dates(),
    st.times(),
)
ANYTHING = (
    SCALARS | st.lists(SCALARS, max_size=2) | st.dictionaries(st.sampled_from(WORDS), SCALARS, max_size=2)
)


@functools.cache
def values(hint):
    """Mostly of the right shape, so that the checks behind the types are reached."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if dataclasses.is_dataclass(hint):
        fields = [
            st.tuples(st.just(name), values(inner)) for name, inner in typing.get_type_hints(hint).items()
        ]
        return st.lists(st.one_of(fields), max_size=3).map(dict)
    if origin is tuple:
        return st.lists(values(arguments[0]), max_size=2) | SCALARS
    if origin in (types.UnionType, typing.Union):
        return values(arguments[0])
    if origin is Mapping or hint is typing.Any:
        return ANYTHING
    return st.sampled_from(WORDS) | ANYTHING if hint in (str, Path) else ANYTHING


@pytest.mark.parametrize("kind", [Settings, Scene, WordLists])
@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_table(kind, data):
    required = {"duration_s": 5} if kind is Scene else {}
    try:
        assert isinstance(from_table(required | data.draw(values(kind)), kind, Path("file.toml")), kind)
    except ConfigError as error:
        assert str(error).startswith("file.toml: ")


@given(
    st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"language = ", b"a = " + b"9" * 5000]),
    st.binary(max_size=20),
)
def test_any_bytes(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "fuzzed.toml"
    path.write_bytes(start + rest)
    with suppress(ConfigError):
        assert isinstance(read_toml(path, Settings), Settings)


@given(st.lists(st.sampled_from([*"\n\r=[]\"'\\#,.“\u2028", "wake", "word", " ", "0", "True"]), max_size=12))
def test_any_slip_of_the_pen(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed.toml"
    path.write_text("".join(pieces), encoding="utf-8")
    with suppress(ConfigError):
        assert isinstance(read_toml(path, Settings), Settings)


NOTES = (
    {"type": "speech_ended", "utterance": 1, "level_db": -20},
    {"type": "partial", "utterance": 1, "text": "a", "sound": {"speech": 1}},
    {"type": "verdict", "utterance": 1, "verdict": "stop", "reason": "a"},
    {"type": "reply_finished", "reply": 1, "words": [["a", 0, 1]]},
    {"type": "stopped", "reply": 1, "words": [], "reason": "stop", "played_s": 1, "heard_s": 1, "text": {}},
    {"type": "ducked"},
)


@st.composite
def damaged_notes(draw):
    note = {"t": draw(st.floats(-5, 5)), **draw(st.sampled_from(NOTES))}
    return note | draw(st.dictionaries(st.sampled_from(list(note)), ANYTHING | st.floats(), max_size=1))


@given(st.lists(damaged_notes(), max_size=3))
def test_any_record_of_a_replay(tmp_path_factory, notes):
    folder = tmp_path_factory.getbasetemp()
    (folder / "events.jsonl").write_text("\n".join(json.dumps(note, default=str) for note in notes))
    with suppress(HeedfulError):
        evidence = from_replay(folder)
        assert "</html>" in page(evidence, narrate(evidence.account.last(1)))
