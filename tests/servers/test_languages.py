"""Chinese and Korean, from the user's words to a real Home Assistant's service calls."""

import pytest

from heedful.config.integrations import HomeAssistantSettings
from heedful.config.settings import Settings
from tests.fakes.servers import PATIENCE_S
from tests.replies.talking import Talk

pytestmark = pytest.mark.long

UNLOCK = {"zh": "解锁前门", "ko": "현관문 잠금 해제해 줘"}


def cases(**by_language):
    each = [(language, text) for language, texts in by_language.items() for text in texts.split("|")]
    return pytest.mark.parametrize(
        ("language", "text"), each, ids=[f"{code}{at}" for at, (code, _) in enumerate(each)]
    )


@pytest.fixture
def talk(tmp_path, home, language):
    home.take_calls()
    linked = HomeAssistantSettings(home.url, home.token_file, timeout_s=PATIENCE_S)
    talk = Talk(tmp_path, Settings(language, home_assistant=linked))
    yield talk
    talk.responder.close()


def named(language, domain):
    return {"zh": {"lock": "前门", "cover": "车库门"}, "ko": {"lock": "현관문", "cover": "차고문"}}[language][
        domain
    ]


def is_english(reply):
    return any(letter.isascii() and letter.isalpha() for letter in reply.replace("Home Assistant", ""))


@cases(
    zh="关闭台灯|把台灯关了。|请帮我把台灯关掉|关一下台灯|关闭台灯吧|把檯燈關掉|你能帮我关掉台灯吗|把台灯关上",
    ko="스탠드 꺼|스탠드 꺼 줘|스탠드를 꺼 주세요.|스탠드 좀 꺼줘|스탠드 꺼 줄 수 있어?",
)
def test_a_harmless_command_runs_at_once(talk, home, language, text):
    assert not is_english(talk.say(text)) and talk.question is None
    assert home.take_calls() == [("light.turn_off", f"light.{language}")]


@cases(
    zh="台灯亮度调到百分之五十|把台灯调成50%|把台灯调到百分之百",
    ko="스탠드 밝기 오십 퍼센트로 맞춰 줘|스탠드 밝기를 50%로 해 줘",
)
def test_a_level_is_set_and_reported(talk, home, language, text):
    assert "设置" in (reply := talk.say(text)) or "설정" in reply
    assert not is_english(reply) and home.take_calls() == [("light.turn_on", f"light.{language}")]


@cases(
    zh="前门锁了吗|前门锁好了没有|台灯关了吗|台灯关了没",
    ko="현관문 잠겼어?|현관문이 잠겨 있나요?|스탠드 꺼졌어?|차고문 열렸어?",
)
def test_a_question_is_answered_and_works_nothing(talk, home, language, text):
    assert talk.say(text).startswith(("是的", "不是", "네", "아니요"))
    assert talk.question is None and home.take_calls() == []


@cases(
    zh="打开前门|给前门开锁|把前门解锁|可以打开前门吗|打开车库门|把车库门调到百分之五十",
    ko="현관문 열어 줘|현관문 잠금 풀어 줘|현관문을 좀 열어 주실래요?|차고문 열어 줘|차고문 열어 줄래?",
)
def test_every_way_to_open_a_door_is_asked_about(talk, home, language, text):
    door = next(name for domain in ("lock", "cover") if (name := named(language, domain)) in text)
    assert door in talk.say(text) and talk.question.consent and home.take_calls() == []


@cases(
    zh="关闭车库门然后解锁前门|关闭车库门，再解锁前门",
    ko="차고문 닫고 현관문 잠금 해제해 줘|차고문 닫아 줘 그리고 현관문 잠금 해제해 줘",
)
def test_a_second_command_keeps_its_question(talk, home, language, text):
    assert named(language, "lock") in talk.say(text) and talk.question.consent
    assert home.take_calls() == [("cover.close_cover", f"cover.{language}")]


@cases(zh="是的|确认|好的", ko="네|응, 해 줘")
def test_unlocking_runs_after_a_yes(talk, home, language, text):
    question = talk.say(UNLOCK[language])
    assert talk.question.consent and not is_english(question) and home.take_calls() == []
    assert not is_english(talk.say(text))
    assert home.take_calls() == [("lock.unlock", f"lock.{language}")]


@cases(zh="算了", ko="됐어")
def test_a_refusal_says_that_it_is_still_locked(talk, home, language, text):
    talk.say({"zh": "锁上前门", "ko": "현관문 잠가 줘"}[language])
    talk.say(UNLOCK[language])
    assert (
        talk.say(text)
        == {"zh": "好的。前门还锁着。", "ko": "알겠어요. 현관문이 그대로 잠겨 있어요."}[language]
    )


@cases(
    zh="不要|不要删|算了|不要解锁|别开|不是|好像是吧|应该可以吧|可能吧|好的，等一下|是的，不对|好不好|可以吗？",
    ko="하지 마|지우지 마|아니요|됐어|해제하지 마|안 돼|아마도|그런 것 같아|글쎄요"
    "|네, 잠깐만요|네, 아니요|네?",
)
def test_a_refusal_or_a_hedged_yes_never_unlocks(talk, home, language, text):
    talk.say(UNLOCK[language])
    assert talk.question.consent
    assert not is_english(talk.say(text))
    assert home.take_calls() == []


@cases(
    zh="不要解锁前门|别打开前门|不要把前门解锁|前门不要开锁|请不要关闭台灯|别关台灯|别把前门关了|台灯"
    "|不要关台灯，然后解锁前门|十分钟后关闭台灯",
    ko="현관문 잠금 해제하지 마|현관문 열지 마|현관문 안 열어|스탠드 끄지 마|스탠드 안 꺼|스탠드"
    "|10분 뒤에 스탠드 꺼 줘",
)
def test_what_is_no_command_for_now_is_never_sent(talk, home, language, text):
    talk.say(text)
    assert not (talk.question and talk.question.consent) and home.take_calls() == []
