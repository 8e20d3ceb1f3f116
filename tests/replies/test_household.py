"""Two languages over one store, typed. The Korean and Chinese are model-written."""

import json
import re
from dataclasses import replace

import pytest

from heedful.cli.main import main
from heedful.config.hearing import WakeSettings
from heedful.config.integrations import LlmSettings
from heedful.config.routines import Routine
from heedful.config.settings import Settings
from heedful.config.skills import SkillSettings
from heedful.conversation.exchange import Decision, Request
from tests.fakes.home_assistant import FlakyHome, matched
from tests.fakes.servers import PATIENCE_S, ChatServer, says
from tests.replies.talking import Talk

HOUSE = Settings(wake=WakeSettings(languages={"computer": "ko", "alexa": "zh"}))
SCRIPTS = {"en": "[A-Za-z]", "ko": "[가-힣]", "zh": "[一-鿿]"}
SAID = {
    "en": {
        "timer": "set a timer for five minutes",
        "alarm": "set an alarm for 3 pm",
        "reminder": "remind me to call Sam in ten minutes",
        "add": "add milk to the shopping list",
        "read": "what is on the shopping list",
        "delete": "delete the shopping list",
        "yes": "yes",
        "undo": "undo that",
        "rather": "no, fifteen minutes",
    },
    "ko": {
        "timer": "타이머 5분 맞춰 줘",
        "alarm": "오후 3시에 알람 맞춰 줘",
        "reminder": "10분 뒤에 약 먹으라고 알려 줘",
        "add": "쇼핑 목록에 우유 추가해 줘",
        "read": "쇼핑 목록 읽어 줘",
        "delete": "쇼핑 목록 삭제해 줘",
        "yes": "네",
        "undo": "되돌려 줘",
        "rather": "아니, 15분",
    },
    "zh": {
        "timer": "设置一个五分钟的计时器",
        "alarm": "定一个下午三点的闹钟",
        "reminder": "十分钟后提醒我吃药",
        "add": "把牛奶加到购物清单",
        "read": "购物清单上有什么",
        "delete": "删除购物清单",
        "yes": "好的",
        "undo": "撤销",
        "rather": "不对，十五分钟",
    },
}
PAIRS = [("en", "ko"), ("ko", "en"), ("zh", "en"), ("zh", "ko")]


def languages_in(text):
    return {code for code, letters in SCRIPTS.items() if re.search(letters, text)}


class House(Talk):
    def speak(self, language, what, **how):
        main, self.responder = self.responder, self.responder.speaking(language)
        try:
            return self.say(SAID[language].get(what, what), **how)
        finally:
            self.responder = main

    def reconfigure(self, settings):
        self.settings = settings
        self.restart()

    @property
    def store(self):
        return self.responder.store

    def lengths(self):
        return sorted(timer.timing.length_s for timer in self.store.schedule.all("timer"))


@pytest.fixture
def house(tmp_path):
    house = House(tmp_path / "state", HOUSE)
    house.wait(0)
    yield house
    house.responder.close()


def test_there_is_one_shopping_list(house):
    for language in SAID:
        assert languages_in(house.speak(language, "add")) == {language}
    assert house.store.lists.names() == ["shopping"]
    for language in SAID:
        assert all(item in house.speak(language, "read") for item in ("milk", "우유", "牛奶"))


def test_a_timer_can_be_cancelled_from_another_language(house):
    house.speak("ko", "timer")
    assert languages_in(house.speak("en", "cancel the timer")) == {"en"}
    assert house.lengths() == []


@pytest.mark.parametrize("language", SAID)
@pytest.mark.parametrize(("what", "after_s"), [("timer", 300), ("reminder", 600), ("alarm", 3600)])
def test_it_rings_in_the_language_it_was_set_in_after_a_restart(house, language, what, after_s):
    house.speak(language, what)
    house.restart()
    house.wait(0)
    (ring,) = house.wait(after_s)
    assert (ring.language, languages_in(ring.text), ring.ring_s > 0) == (language, {language}, True)


def test_an_alarm_keeps_its_language_when_another_moves_snoozes_or_restores_it(house):
    house.speak("ko", "alarm")
    house.speak("en", "move my alarm to 4 pm")
    house.speak("en", "cancel my alarm")
    house.speak("en", "undo")
    (ring,) = house.wait(7200)
    house.dismiss(ring)
    house.speak("en", "snooze")
    assert [each.language for each in (ring, *house.wait(540))] == ["ko", "ko"]


def test_a_ring_falls_back_to_the_main_language(house):
    house.speak("ko", "timer")
    house.reconfigure(Settings())
    house.wait(0)
    (ring,) = house.wait(300)
    assert (ring.language, languages_in(ring.text)) == ("en", {"en"})


def test_rows_with_no_language_are_the_main_ones(house):
    for what in ("timer", "add", "delete"):
        house.speak("en", what)
    for table, column in (("schedule", "timing"), ("steps", "step")):
        house.store.database.write(f"UPDATE {table} SET {column} = json_remove({column}, '$.language')")
    house.restart()
    assert [each.language for each in house.wait(0) if each.question] == ["en"]
    house.speak("ko", "yes")
    assert house.store.lists.names() == ["shopping"]
    assert [each.language for each in house.wait(300)] == ["en"]
    assert not house.store.database.damaged


def test_a_missed_alarm_is_told_in_its_own_language_alone(house):
    house.speak("ko", "alarm")
    (ring,) = house.wait(3600)
    house.dismiss(ring, "gave_up")
    (notice,) = house.store.notices.all()
    assert languages_in(notice) == {"ko"}
    assert languages_in(house.speak("en", "what time is it")) == {"en"}
    assert house.speak("ko", "timer").startswith(notice)


@pytest.mark.parametrize(("asker", "other"), PAIRS)
def test_no_yes_in_another_language_confirms_a_question(house, asker, other):
    house.speak(asker, "add")
    house.speak(asker, "delete")
    question = house.question
    for yes in ("yes", "okay", "네", "好的"):
        reply = house.speak(other, yes, question=question.id)
        assert (house.question, asker in languages_in(reply)) == (None, False)
    assert house.store.lists.names() == ["shopping"]
    house.speak(asker, "yes", question=question.id)
    assert house.store.lists.names() == []


@pytest.mark.parametrize(("asker", "other"), PAIRS)
def test_after_a_restart_a_question_is_asked_again_in_its_own_language(house, asker, other):
    house.speak(asker, "add")
    house.speak(asker, "delete")
    house.speak(other, "timer")
    house.restart()
    (again,) = house.wait(1)
    assert (again.language, languages_in(again.text)) == (asker, {asker})
    house.speak(asker, "yes")
    assert house.store.lists.names() == []


def test_the_command_line_confirms_in_the_language_of_the_question(house):
    house.speak("ko", "add")
    house.speak("ko", "delete")
    (waiting,) = house.store.journal.questions()
    assert languages_in(house.prompt(Decision(str(waiting.id), True))) == {"ko"}
    assert house.store.lists.names() == []


def test_a_question_in_a_language_that_is_given_up_is_dropped(house):
    house.speak("ko", "add")
    house.speak("ko", "delete")
    house.reconfigure(Settings())
    assert house.wait(1) == []
    house.type("yes")
    assert (house.store.journal.questions(), house.store.lists.names()) == ([], ["shopping"])


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_undo_never_takes_back_what_was_asked_in_another_language(house, first, second):
    house.speak(first, "add")
    house.speak(second, "timer")
    assert languages_in(house.speak(first, "undo")) == {first}
    assert (house.lengths(), len(house.store.lists.items("shopping"))) == ([300], 1)
    house.speak(second, "undo")
    assert house.lengths() == []


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_a_correction_amends_only_a_request_in_its_own_language(house, first, second):
    house.speak(first, "timer")
    house.speak(second, "rather")
    assert house.lengths() == [300]
    house.speak(first, "rather")
    assert house.lengths() == [900]


@pytest.mark.parametrize("words", ["cancel it", "add five minutes to it", "say that again", "ten minutes"])
def test_nothing_refers_to_what_was_said_in_another_language(house, words):
    house.speak("ko", "타이머 맞춰 줘")
    house.speak("zh", "alarm")
    before = house.store.schedule.all()
    assert languages_in(house.speak("en", words)) == {"en"}
    assert [entry for entry in house.store.schedule.all() if entry.language != "en"] == before
    assert not any(entry.language == "ko" for entry in house.store.schedule.all())


def test_home_assistant_is_told_the_language_of_each_request(tmp_path):
    with FlakyHome(tmp_path) as home:
        home.readings["关灯"] = matched("HassTurnOff", "light.lamp")
        house = House(tmp_path / "state", replace(HOUSE, home_assistant=home.settings()))
        house.speak("zh", "关灯")
        house.speak("en", "turn off the lamp")
        house.responder.close()
    assert [(act["text"], act["language"]) for act in home.acts()] == [
        ("关灯", "zh-CN"),
        ("turn off the lamp", "en"),
    ]


def test_the_llm_is_told_the_language_of_each_request(tmp_path):
    with ChatServer(says("Fine.")) as server:
        house = House(tmp_path / "state", replace(HOUSE, llm=LlmSettings(server.url, timeout_s=PATIENCE_S)))
        house.speak("ko", "하늘은 왜 파란색이야")
        house.speak("en", "why is the sky blue")
        house.responder.close()
    korean, english = (request["messages"][0]["content"] for request in server.requests)
    assert "한국어" in korean and "한국어" not in english


@pytest.mark.parametrize(
    ("language", "withdraws", "stops"),
    [("ko", "아니다 됐어", "그만"), ("zh", "算了", "停"), ("en", "never mind", "stop")],
)
def test_never_mind_takes_back_a_request_in_its_own_language(house, language, withdraws, stops):
    house.speak(language, "timer")
    first, responder = SAID[language]["timer"], house.responder.speaking(language)
    assert responder.amended(first, stops) is None
    house.speak(language, responder.amended(first, withdraws), replaces_last=True, added=withdraws)
    assert house.lengths() == []


def test_a_routine_runs_in_its_language(house):
    routine = Routine((SAID["ko"]["timer"],), phrases=("라면 시간",), at="14:10", language="ko")
    house.reconfigure(replace(HOUSE, routines=(routine,)))
    house.speak("en", "라면 시간")
    assert house.lengths() == []
    house.speak("ko", "라면 시간")
    assert house.lengths() == [300]
    house.speak("ko", "undo")
    house.wait(600)
    house.responder._house.timetable.wait()
    (said,) = house.wait(0)
    assert (said.language, languages_in(said.text), house.lengths()) == ("ko", {"ko"}, [300])


def test_a_skill_from_a_folder_is_read_in_each_language(house, tmp_path):
    (tmp_path / "skills").mkdir()
    (tmp_path / "skills" / "tea.py").write_text(
        "from heedful.replies.skill import Skill\nskill = Skill('tea')\n"
        "@skill.intent('brew {number} cups', '泡{number}杯茶')\n"
        "def brew(context, number):\n    return f'{number:g}!'\n"
    )
    house.reconfigure(replace(HOUSE, skills=SkillSettings(folders=(tmp_path / "skills",))))
    assert (house.speak("en", "brew two cups"), house.speak("zh", "泡三杯茶")) == ("2!", "3!")


def test_typed_words_name_their_language(house, tmp_path, capsys):
    assert languages_in(house.prompt(Request(SAID["zh"]["timer"], "text", language="zh"))) == {"zh"}
    (tmp_path / "defaults.toml").write_text('[wake.languages]\ncomputer = "ko"')
    assert main(["ask", "--language", "KO", SAID["ko"]["add"]]) == 0
    assert languages_in(capsys.readouterr().out) == {"ko"}
    assert main(["ask", "--language", "ko", "--dry-run", "--json", SAID["ko"]["timer"]]) == 0
    assert json.loads(capsys.readouterr().out)[0]["intent"].startswith("timer")
