from datetime import datetime, time

import pytest

from heedful.languages.ko.phrasing import PHRASING as KO
from heedful.languages.zh.phrasing import PHRASING as ZH
from heedful.store.schedule import Appointment

NOW = datetime(2026, 3, 11, 14, 0)  # a Wednesday
SOON = "2026-03-12T07:00:00"


@pytest.mark.parametrize(
    ("method", "values", "chinese", "korean"),
    [
        ("listing", [["a", "빵"]], "a和빵", "a와 빵"),
        ("listing", [["1", "2", "3"]], "1、2和3", "1, 2, 3"),
        ("listing", [["1", "2"], "or"], "1或2", "1이나 2"),
        ("listing", [[]], "", ""),
        ("choices", [["1", "2"]], "1，还是2", "1, 2"),
        ("length", [5400], "1小时30分钟", "1시간 30분"),
        ("length", [150], "2分30秒", "2분 30초"),
        ("length", [0], "0秒", "0초"),
        ("length_before_noun", [90], "90秒", "90초"),
        ("amount", [-12345.5], "负12345.5", "마이너스 12,345.5"),
        ("amount", [2e20], "2乘以10的20次方", "2 곱하기 10의 20제곱"),
        ("clock_time", [time(0, 5)], "凌晨0点05分", "오전 0시 5분"),
        ("clock_time", [time(12, 30)], "中午12点半", "낮 12시 30분"),
        ("clock_time", [time(15, 15)], "下午3点一刻", "오후 3시 15분"),
        ("moment", [datetime(2026, 3, 13, 20), NOW], "后天晚上8点", "모레 오후 8시"),
        ("moment", [datetime(2026, 3, 15, 9), NOW], "周日上午9点", "일요일 오전 9시"),
        ("moment", [datetime(2026, 3, 16, 9), NOW], "下周一上午9点", "다음 주 월요일 오전 9시"),
        (
            "moment",
            [datetime(2027, 3, 1, 9), NOW],
            "2027年3月1日星期一上午9点",
            "2027년 3월 1일 월요일 오전 9시",
        ),
        ("sentence", ["a"], "a。", "a."),
        ("sentence", ["a?"], "a？", "a?"),
        ("sentence", ["a。"], "a。", "a。"),
    ],
)
def test_values(method, values, chinese, korean):
    assert (getattr(ZH, method)(*values), getattr(KO, method)(*values)) == (chinese, korean)


def test_korean_steps_are_joined_as_verbs_and_things_as_nouns():
    assert KO.steps(["문을 닫기", "불을 끄기"]) == "문을 닫고 불을 끄기"
    assert KO.listing(["빨래하기", "청소하기"]) == "빨래하기와 청소하기"


@pytest.mark.parametrize(
    ("rule", "chinese", "korean"),
    [
        ({"weekdays": (0, 1, 2, 3, 4)}, "每个工作日早上7点", "평일 오전 7시"),
        ({"weekdays": (0, 3)}, "每周一和周四早上7点", "매주 월요일과 목요일 오전 7시"),
        ({"weekdays": (3,), "gap": 2}, "从明天起，每2周的周四早上7点", "내일부터 2주마다 목요일 오전 7시"),
        ({"month_day": 12}, "每月12号早上7点", "매달 12일 오전 7시"),
        ({"weekdays": (3,), "nth": 2}, "每月第二个周四早上7点", "매달 둘째 목요일 오전 7시"),
        ({"month_day": 12, "gap": 12}, "从明天起，每年3月12号早上7点", "내일부터 매년 3월 12일 오전 7시"),
        ({"step_minutes": 120}, "从明天早上7点起，每隔2小时", "내일 오전 7시부터 2시간마다"),
        (
            {"weekdays": tuple(range(7)), "skipped": ("2026-03-13",), "until": "2026-04-01T23:59:00"},
            "除后天外，到4月1日为止，每天早上7点",
            "모레는 빼고 4월 1일까지 매일 오전 7시",
        ),
    ],
)
def test_repeats(rule, chinese, korean):
    timing = Appointment(SOON, **rule)
    assert (ZH.appointment(timing, NOW), KO.appointment(timing, NOW)) == (chinese, korean)
