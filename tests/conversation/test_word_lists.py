import pytest

from heedful.config.hearing import ConversationSettings
from heedful.config.settings import Settings
from heedful.config.word_lists import load_lexicon
from heedful.conversation.events import Sound
from heedful.conversation.judge import Evidence, judge
from heedful.conversation.policy import PRESETS
from heedful.errors import ConfigError
from tests.conversation.world import like_request


def verdict(text, settings, ended=True):
    return judge(Evidence(text, None, 0.8, ended), load_lexicon(settings), PRESETS["balanced"]).verdict


@pytest.mark.parametrize(
    ("language", "expected", "texts"),
    [
        ("en", "ignore", ["Oh, I see.", "Yeah, you’re right!", "oh, no problem", "DON'T STOP", "", "..."]),
        ("en-GB", "stop", ["no, stop", "Stop. Stop. Stop.", "shut up, Jarvis"]),
        ("en", "hold", ["Wait a second", "uh, hang on", "No."]),
        (
            "en",
            "take",
            ["okay, but what about Friday", "wait, can I", "no, fifteen", "Sorry?", "stop the timer"],
        ),
        ("ko", "ignore", ["네", "네네", "네 네", "응", "아 그렇구나"]),
        ("ko", "hold", ["잠깐만요", "잠깐 만요"]),
        ("ko", "stop", ["그만"]),
        ("ko", "take", ["주소를 바꿀 수 있나요"]),
        ("zh", "ignore", ["嗯嗯", "对", "哦，对对对", "别停"]),
        ("zh", "hold", ["等一下", "等 一下"]),
        ("zh", "stop", ["停", "别说了。"]),
        ("zh", "take", ["我想改地址"]),
    ],
)
def test_verdicts(language, expected, texts):
    assert {text: verdict(text, Settings(language)) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize("text", ["okay", "no", "don't", "that sounds", "you got"])
def test_the_start_of_a_listed_phrase_waits_for_the_rest(text):
    assert verdict(text, Settings(), ended=False) == "undecided"


def test_an_owner_adds_a_language_and_changes_a_word_without_code(tmp_path):
    words = tmp_path / "words.toml"
    words.write_text('stop = ["Hör auf"]\r\nbackchannel = ["ach so", "no"]\r\n', encoding="utf-8-sig")
    own = ConversationSettings(words=(words,))
    assert verdict("HÖR AUF!", Settings("de", conversation=own)) == "stop"
    assert verdict("ach so", Settings("de", conversation=own)) == "ignore"
    assert verdict("no", Settings(conversation=own)) == "ignore"


def test_a_language_without_lists_says_what_to_do():
    with pytest.raises(ConfigError, match=r"en, ko, zh.*conversation\.words"):
        load_lexicon(Settings("de"))


@pytest.mark.parametrize(
    ("text", "sound", "expected"),
    [
        ("Be quiet.", Sound(backchannel=1), "stop"),
        ("Wait.", Sound(backchannel=1), "ignore"),
        ("I know.", Sound(hold=1), "hold"),
        ("I know.", Sound(backchannel=1), "ignore"),
        ("No way.", Sound(hold=1), "ignore"),
        ("Now, louder", Sound(hold=1), "adjust"),
        ("Oh, that's lovely.", Sound(request=1), "ignore"),
        ("I'm going to go home", Sound(backchannel=0.5, noise=0.4, request=0.1), "ignore"),
    ],
)
def test_words_and_sound_correct_each_other(text, sound, expected):
    evidence = Evidence(text, sound, 0.9, True, wording=like_request(text, 0.9, True))
    assert judge(evidence, load_lexicon(Settings()), PRESETS["balanced"]).verdict == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Oh, that's a relief, thanks.", "ignore"),
        ("No doubt.", "ignore"),
        ("That's wonderfully clever.", "ignore"),
        ("No surprise at all.", "ignore"),
        ("No, the other list.", "take"),
        ("That's the wrong list.", "take"),
        ("That's a relief, when does it come?", "take"),
    ],
)
def test_a_remark_is_told_from_a_request_by_its_wording(text, expected):
    evidence = Evidence(
        text, Sound(backchannel=0.1, request=0.9), 1.0, True, wording=like_request(text, 1.0, True)
    )
    assert judge(evidence, load_lexicon(Settings()), PRESETS["balanced"]).verdict == expected


def test_a_question_in_the_replys_own_words_is_no_echo():
    played = "the milk is how much you want to add"
    verdicts = [
        judge(Evidence(text, None, 1.0, True, played), load_lexicon(Settings()), PRESETS["balanced"]).verdict
        for text in ("how much is the milk", "milk is how much you")
    ]
    assert verdicts == ["take", "ignore"]


def test_a_more_patient_preset_never_stops_where_a_more_eager_one_does_not():
    lexicon, sounds = (
        load_lexicon(Settings()),
        [Sound(request=n / 10, backchannel=1 - n / 10) for n in range(11)],
    )
    looks = [
        Evidence("put the big", sound, n / 10, False, wording=2.0) for sound in sounds for n in range(3, 12)
    ]
    eager, balanced, patient = (
        {look for look in looks if judge(look, lexicon, PRESETS[name]).verdict == "take"}
        for name in ("eager", "balanced", "patient")
    )
    assert eager > balanced > patient


def test_an_owner_adds_steering_and_a_lead_in(tmp_path):
    words = tmp_path / "words.toml"
    words.write_text('filler = ["bitte"]\n[steering]\nback = ["zurück"]\n[asides]\nlead_ins = ["Also:"]\n')
    book = load_lexicon(Settings("de", conversation=ConversationSettings(words=(words,)))).phrasebook
    assert (book.moves("Zurück, bitte!"), book.lead_ins) == ({"back"}, ("Also:",))
    words.write_text('[steering]\nback = ["?"]\n')
    with pytest.raises(ConfigError, match=r"steering\.back"):
        load_lexicon(Settings("de", conversation=ConversationSettings(words=(words,))))


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        (Evidence("Any one, the.", None, 0.6, True, "Anyone there?", answer_due=True), "ignore"),
        (Evidence("Next step.", Sound(backchannel=0.98), 0.55, True), "take"),
    ],
)
def test_a_split_echo_is_its_own_and_two_steering_words_outweigh_their_sound(evidence, expected):
    assert judge(evidence, load_lexicon(Settings()), PRESETS["balanced"]).verdict == expected
