"""In Chinese and Korean, only a plain yes lets a dangerous step run. The answers are model-written."""

import csv
import itertools

import pytest

from heedful.config.settings import Settings
from heedful.languages import current, in_force
from tests.replies.talking import Talk

REQUESTS = {
    "zh": ("把牛奶加到购物清单", "删除购物清单"),
    "ko": ("쇼핑 목록에 우유 추가해 줘", "쇼핑 목록 삭제해 줘"),
}
YES = {
    "zh": "确认|確認|好|好的|是的|对|可以|删吧|好的，删掉吧|确定删除|好 的",
    "ko": "네|예|응|네, 삭제해 주세요|그래 지워 줘|맞아요|네네|좋아요",
}
NOT_YES = {
    "zh": "不要删|別刪|算了|不|取消|先别删|嗯|好吧|应该可以吧|也许吧|好的，等一下|是的，但是先别删|"
    "确认吗|好的？|可以不删吗|删|不确认|我不确定|好像是|要不算了|对了|好了|删不删呢|是不是|"
    "好的好的不要删|你好|确认一下|不是不可以|好，明天再删",
    "ko": "지우지 마|삭제하지 마세요|아니요|됐어|취소|글쎄요|아마도|네?|네, 잠깐만요|"
    "네 근데 나중에|그럴까|삭제|삭제할까|안 돼|네 아니 지우지 마|괜찮아요|그러든지|맞나|"
    "확인해 봐|좋아요 아니 싫어요|그래도 돼?|음|네 지우면 안 돼",
}


def cases(table):
    return [(code, answer) for code, answers in table.items() for answer in answers.split("|")]


@pytest.fixture
def asked(tmp_path, code):
    talk = Talk(tmp_path, Settings(code))
    for request in REQUESTS[code]:
        talk.say(request)
    assert talk.question
    yield talk
    talk.responder.close()


def is_deleted(talk):
    return "list.delete" in {action["action"] for action in talk.actions() if action["state"] == "done"}


@pytest.mark.parametrize(("code", "answer"), cases(YES))
def test_a_plain_yes_confirms(asked, answer):
    asked.say(answer)
    assert is_deleted(asked)


@pytest.mark.parametrize(("code", "answer"), cases(NOT_YES))
def test_nothing_else_does(asked, answer):
    asked.say(answer)
    assert not is_deleted(asked)


def verdict(text):
    language = current()
    return language.read_answer(language.spelling.tokenise(text), REQUESTS[language.code][1])


@pytest.mark.parametrize(
    ("code", "refusals"),
    [("zh", "不|不要|别删|算了|等一下|也许|但是"), ("ko", "아니|지우지 마|됐어|잠깐만|아마|근데|안 돼")],
)
def test_a_refusal_or_a_doubt_spoils_any_yes_beside_it(code, refusals):
    with in_force(code):
        for pair in itertools.product(YES[code].split("|"), refusals.split("|")):
            for words, joint in itertools.product((pair, pair[::-1]), ("", " ", ", ")):
                assert verdict(joint.join(words)) != "yes", joint.join(words)


@pytest.mark.parametrize("code", REQUESTS)
def test_no_request_that_people_wrote_is_a_yes(corpus, code):
    if not (path := corpus.parent / "wordings/train.csv").exists():
        pytest.skip(f"needs people's wordings in {path}")
    with path.open(encoding="utf-8-sig", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file) if row["language"] == code]
    with in_force(code):
        taken = [text for text in texts[::3] if verdict(text) == "yes"]
    assert len(texts) > 5000 and set(taken) <= set(YES[code].split("|"))
