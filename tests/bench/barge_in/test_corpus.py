import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from heedful.bench.barge_in.corpus import read_corpus
from heedful.bench.barge_in.plan import Selection, plan
from heedful.errors import HeedfulError

CLEAN = "path,kind,text,speaker,language,onset_s,offset_s\na/1.wav,command,stop,s1,en,0.1,0.5\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "a").mkdir()
    for number in range(40):
        (tmp_path / f"a/{number}.wav").touch()

    def read(text, encoding="utf-8", half="all"):
        (tmp_path / "manifest.csv").write_bytes(text.encode(encoding))
        return read_corpus(tmp_path, "en", half)

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n") + ",,,\r\n\r\n", "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace(",", ";").replace("0.", "0,"), "utf-8"),
        (CLEAN.replace("path,kind", "Path, KIND").replace("a/1.wav,command", "a\\1.wav, Command"), "utf-8"),
        (CLEAN.replace("onset_s,offset_s", "Onset (s),offset-s"), "utf-8"),
        (CLEAN.replace(",", ";").replace("offset_s", "offset_s;notes, if any"), "utf-8"),
        ("sep=;\r\n" + CLEAN.replace(",", ";"), "utf-8"),
        (CLEAN + "a/2.wav,command,停,s2,zh,0.1,0.5\n", "utf-8"),
    ],
)
def test_a_manifest_as_spreadsheets_save_it_reads_like_a_clean_one(read, text, encoding):
    assert read(text, encoding) == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must name the columns"),
        (CLEAN.replace("1.wav", "x.wav"), "line 2: there is no file 'a/x.wav'"),
        (CLEAN.replace("0.5", "nan"), "line 2: `offset_s` must be a number"),
        ("\n" + CLEAN.replace("command", "comand"), "line 3: `kind` must be one of request, command"),
        (CLEAN.replace(",en,", ",English,"), "line 2: `language` must be a code"),
        (CLEAN.replace("0.5", "0.05"), "must come after"),
        (CLEAN + "a/1.wav,request\n", "line 3: 'a/1.wav' is listed twice"),
    ],
)
def test_a_bad_manifest_is_refused_by_line(read, text, message):
    with pytest.raises(HeedfulError, match=message):
        read(text)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["a/1.wav", "command", ",", '"', "\n", "1e999", "-1", "\0", "x" * 300])))
def test_any_manifest_is_read_or_refused(read, parts):
    try:
        clips = read(CLEAN + "".join(parts)).clips
    except HeedfulError as error:
        assert "manifest.csv" in str(error)
    else:
        assert [clip.name for clip in clips] == ["a/1.wav"]


def test_no_speaker_is_in_both_halves_and_unknown_ones_are_spread(read):
    rows = "".join(f"a/{n}.wav,command,{f's{n % 10}' if n < 20 else 'unknown'}\n" for n in range(40))
    tune, report = (
        read("path,kind,speaker\n" + rows, half=half).of_kind("command") for half in ("tune", "report")
    )
    assert len(tune) + len(report) == 40
    assert {clip.speaker for clip in tune} & {clip.speaker for clip in report} == {"unknown"}


def test_a_small_subset_lies_within_a_larger_one_and_conditions_need_their_backgrounds(read):
    corpus = read("path,kind\n" + "".join(f"a/{n}.wav,request\n" for n in range(40)))
    few, more = (plan(corpus, Selection(("interruptions",), limit=limit), "hey jarvis") for limit in (3, 9))
    assert set(few) < set(more)
    assert {trial.condition for trial in few} == {"normal", "loud", "far", "board"}
