from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heedful.config.settings import Settings
from heedful.config.tables import read_toml
from heedful.config.word_lists import SHIPPED, WordLists, load_lexicon
from heedful.conversation.exchange import Question
from heedful.conversation.heard import Word, split_reply
from heedful.conversation.judge import Evidence, judge
from heedful.conversation.passages import clause_starts, sentence_starts, step_starts
from heedful.conversation.policy import PRESETS
from heedful.conversation.tokens import joined, tokens
from tests.conversation.world import Said, World

LEXICONS = {language: load_lexicon(Settings(language)) for language in ("zh", "ko")}
LISTS = {language: read_toml(SHIPPED / f"{language}.toml", WordLists) for language in LEXICONS}
RECIPE = {
    "zh": "先把烤箱预热到两百度。然后加入三百毫升牛奶，搅拌均匀。最后放进烤箱，烤二十分钟就可以吃了。",
    "ko": "먼저 오븐을 미리 데워 두세요. 그릇에 우유 300밀리리터를 붓고, 골고루 잘 저어 주세요. "
    "끝으로 오븐에 넣고 이십 분 동안 구우세요.",
}
quick = settings(max_examples=150, derandomize=True, deadline=None)


def verdict(language, text, **evidence):
    return judge(Evidence(text, None, 0.8, True, **evidence), LEXICONS[language], PRESETS["balanced"]).verdict


def hearing(language, until_s, text=None, question=None):
    world = World(lexicon=LEXICONS[language])
    world.fit = lambda text: "complete" if text == "read it out" else "none"
    world.hear_reply(text or RECIPE[language], until_s, question)
    return world


@pytest.mark.parametrize(
    ("language", "expected", "texts"),
    [
        ("zh", "ignore", "嗯|对对对|對對對|好的好的|哦，是這樣啊|不错|不会吧|请不要停，继续|怪不得|那太好了"),
        ("zh", "stop", "停|停停停|別說了|好了好了，别念了|算了吧|你给我闭嘴|贾维斯，停"),
        ("zh", "hold", "等一下|等一下啊|你先等会儿|暫停|不是|不對"),
        ("zh", "adjust", "大聲一點|声音太大了"),
        ("zh", "take", "几点了|好的，那明天呢|等一下，六乘七是多少|停止计时器|下一个|再說一遍|不要删"),
        ("ko", "ignore", "네네|맞아요|아 그렇군요|네 알겠습니다|멈추지 마세요|아니 계속해 주세요|다행이네요"),
        ("ko", "stop", "그만|그만하세요|이제 그만해 주시겠어요|멈춰 줘|됐어요|조용히 좀 해"),
        ("ko", "hold", "잠깐만요|잠시만 기다려 주세요|아니요|잠깐 멈춰 봐"),
        ("ko", "adjust", "좀 더 크게 말해 주세요|소리 좀 줄여 줄래요"),
        ("ko", "take", "몇 시야|네 그런데 내일은요|네 시에 깨워 줘|다음|천천히 말해 줘|지우지 마"),
    ],
)
def test_verdicts(language, expected, texts):
    assert [text for text in texts.split("|") if verdict(language, text) != expected] == []


@pytest.mark.parametrize(("language", "text"), [("zh", "关灯"), ("ko", "불 꺼")])
def test_two_syllables_stop_it_only_if_they_are_a_command(language, text):
    assert (verdict(language, text), verdict(language, text, is_command=True)) == ("ignore", "take")


@pytest.mark.parametrize(
    ("text", "played", "expected"),
    [
        ("不是", "这是不错的", "hold"),
        ("不是", "不过这是明天的", "hold"),
        ("請等一下", "好的，请等一下再试", "ignore"),
        ("停", "雨下午会停", "ignore"),
    ],
)
def test_own_words_are_compared_in_order_and_side_by_side(text, played, expected):
    assert verdict("zh", text, played=played) == expected


@pytest.mark.parametrize(
    ("language", "move", "texts"),
    [
        ("zh", "slower", "慢一点|你說得太快了|别说那么快|能不能说慢点儿"),
        ("zh", "faster", "快点说|语速太慢了"),
        ("zh", "back", "上一条|回到前面那句"),
        ("zh", "skip", "跳过这个|下一個吧"),
        ("zh", "restart", "从头开始|從頭再說一遍"),
        ("zh", "repeat", "再说一遍|不好意思，我没听清|你刚才说什么"),
        ("zh", None, "下一首|不要跳过|快递到了吗|前面有加油站吗"),
        ("ko", "slower", "좀 천천히 말해 주세요|말이 너무 빨라요|그렇게 빨리 말하지 마"),
        ("ko", "faster", "더 빨리 읽어 줘|너무 느려요"),
        ("ko", "back", "이전 항목으로 돌아가 줘|뒤로"),
        ("ko", "skip", "이건 건너뛰어 주세요|다음 거"),
        ("ko", "restart", "처음부터 다시 해 줘"),
        ("ko", "repeat", "다시 한 번 말씀해 주시겠어요|방금 뭐라고 했어요"),
        ("ko", None, "다음 주|다음 곡|넘어가지 마|다시 전화해 줘"),
    ],
)
def test_steering_wordings(language, move, texts):
    moves = {text: LEXICONS[language].phrasebook.moves(text) for text in texts.split("|")}
    assert {text: found for text, found in moves.items() if (move not in found if move else found)} == {}


@pytest.mark.parametrize(
    ("language", "until_s", "said", "goes_on"),
    [
        ("zh", 5.0, "上一句", "先把烤箱"),
        ("zh", 5.0, "跳過", "最后放进"),
        ("zh", 8.4, "牛奶要多少来着", "然后加入三百毫升牛奶。接着刚才的说，最后放进"),
        ("ko", 2.4, "이전으로 돌아가 줘", "먼저 오븐을"),
        ("ko", 2.4, "넘어가 주세요", "끝으로 오븐에"),
        ("ko", 4.6, "우유는 얼마나 넣으라고요", "그릇에 우유 300밀리리터를 붓고. 이어서 말씀드리면, 끝으로"),
    ],
)
def test_a_reply_is_steered(language, until_s, said, goes_on):
    world = hearing(language, until_s)
    world.say(said, seconds=0.8, then=1.0)
    assert world.state.reply.text.startswith(goes_on)


@pytest.mark.parametrize(
    ("language", "question", "yes"),
    [
        ("zh", "购物清单上一共有十二样东西，确认要全部删除吗？", "好的"),
        ("ko", "쇼핑 목록에 물건이 모두 열두 개 있어요. 정말 전부 다 지울까요?", "네"),
    ],
)
def test_a_yes_is_an_answer_only_once_the_question_has_been_heard(language, question, yes):
    world = hearing(language, 0.5, question, Question("q", consent=True))
    world.say(yes, then=1.0)
    assert not world.requests and not world.count("stopped")
    while world.state.phase != "waiting":
        world.wait(0.1)
    world.wait(0.2)
    world.say(yes, then=1.2)
    assert [(request.question, request.standing) for request in world.requests] == [("q", "clear")]


def test_a_cut_chinese_reply_is_stored_to_the_character_and_resumes_after_an_aside():
    world = hearing("zh", 4.3)
    world.answer = lambda prompt: Said("四十二。")
    world.say("等一下，六乘七是多少", seconds=1.2, then=3.6)
    cut = world.turns[0]
    assert cut.text == "先把烤箱预热到两百度。然后加入"
    assert cut.text + cut.talked_over + cut.unheard == RECIPE["zh"]
    assert world.state.reply.text.startswith("接着刚才的说，然后加入")


@pytest.mark.parametrize(
    ("language", "texts"),
    [("zh", "知道了|好的，謝謝|我起来啦"), ("ko", "알았어요|네 고마워요|나 일어났어")],
)
def test_words_that_end_a_ring(language, texts):
    assert {verdict(language, text, ringing=True) for text in texts.split("|")} == {"stop"}


@pytest.mark.parametrize(
    ("language", "text", "request_alone"),
    [
        ("zh", "定个十分钟的计时器，賈維斯。", "定个十分钟的计时器"),
        ("zh", "现在几点Jarvis", "现在几点"),
        ("ko", "지금 몇 시야 자비 스", "지금 몇 시야"),
        ("zh", "播放爵士乐", None),
    ],
)
def test_the_name_may_come_last(language, text, request_alone):
    assert LEXICONS[language].before_name(text, heard=False) == request_alone


def test_boundaries_need_no_spaces():
    def parts(text, starts):
        return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]

    text = "他说：“好。”气温3.5度,有风!清单上有牛奶、鸡蛋和面包。"
    assert parts(text, sentence_starts(text))[:2] == ["他说：“好。”", "气温3.5度,有风!"]
    assert parts(text, clause_starts(text))[2:4] == ["气温3.5度,", "有风!"]
    assert parts(text, step_starts(text, ["和"]))[2:] == ["清单上有牛奶、", "鸡蛋", "和面包。"]
    prose = "今天上午天气比较暖和，下午可能会有一点小雨，出门记得带上一把雨伞，晚上风和雨都会停。"
    assert step_starts(prose, ["和"]) == [0]


@pytest.mark.parametrize("language", LEXICONS)
def test_every_list_of_english_has_its_counterpart_and_every_entry_means_what_it_says(language):
    lists, english = LISTS[language], read_toml(SHIPPED / "en.toml", WordLists)
    english = replace(english, misheard=())  # only the English sound judge uses it
    for table in (
        lambda each: each,
        *(lambda each, n=n: getattr(each, n) for n in ("steering", "asides", "recall")),
    ):
        assert [
            name
            for name, entries in vars(table(english)).items()
            if entries and not getattr(table(lists), name)
        ] == []
    meanings = {
        "backchannel": "ignore",
        "resume": "ignore",
        "remark": "ignore",
        "stop": "stop",
        "hold": "hold",
    }
    meanings |= {"louder": "adjust", "quieter": "adjust", "take": "take"}
    for kind, expected in meanings.items():
        assert [entry for entry in getattr(lists, kind) if verdict(language, entry) != expected] == []


@quick
@given(st.data(), st.sampled_from(list(LEXICONS)))
def test_spaces_and_punctuation_never_change_a_reading(data, language):
    lists, lexicon = LISTS[language], LEXICONS[language]
    entries = [
        *lists.backchannel,
        *lists.stop,
        *lists.hold,
        *lists.steering.skip,
        *lists.endings,
        *RECIPE[language],
    ]
    said = [
        word for entry in data.draw(st.lists(st.sampled_from(entries), max_size=4)) for word in tokens(entry)
    ]
    said = [word for word in said if not word.isascii()]
    spaced = "".join(word + data.draw(st.sampled_from(["", " ", "，", ". "])) for word in said)
    assert lexicon.read(spaced) == lexicon.read("".join(said))
    assert lexicon.phrasebook.moves(spaced) == lexicon.phrasebook.moves("".join(said))


@quick
@given(st.data(), st.sampled_from(list(LEXICONS)))
def test_any_run_of_backchannels_is_talked_through(data, language):
    said = data.draw(st.lists(st.sampled_from(LISTS[language].backchannel), min_size=1, max_size=4))
    said = " ".join(said)
    assert verdict(language, said) == "ignore"


@quick
@given(st.floats(0, 12), st.floats(0, 12))
def test_the_three_parts_of_a_chinese_reply_join_to_the_whole(heard_until, played_until):
    first, *unspoken = [sentence + "。" for sentence in RECIPE["zh"].split("。")[:-1]]
    words = [Word(character, n, n + 1, space="") for n, character in enumerate(first)]
    parts = split_reply(words, unspoken, heard_until, played_until)
    assert joined(*parts) == "".join(parts) == RECIPE["zh"]
