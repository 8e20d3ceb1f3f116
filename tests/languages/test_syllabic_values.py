"""Numbers, lengths, times and sums in Chinese and Korean. The wordings are model-written."""

import math
import re
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest

from heedful.languages.costs import GUESS_COST
from heedful.languages.repeats import following

NOW = datetime(2027, 3, 10, 14, 0, tzinfo=UTC)  # a Wednesday


def table(text):
    """Each line has wordings with " | " between them, then " = " and what they all mean."""
    lines = (line.strip().rsplit(" = ", 1) for line in text.strip().splitlines())
    return [(wording, meaning) for wordings, meaning in lines for wording in wordings.split(" | ")]


def pack(text, module):
    return import_module(f"heedful.languages.{'ko' if re.search('[가-힣]', text) else 'zh'}.{module}")


def slot(text, kind):
    slots = pack(text, "slots")
    own = {name: each for types in slots.OWN_SLOT_TYPES.values() for name, each in types.items()}
    return (slots.SLOT_TYPES | own)[kind]


def value(text, kind):
    words = pack(text, "tokens").words_of(text)
    whole = [(cost, found) for end, found, cost in slot(text, kind).read(words, 0) if end == len(words)]
    assert whole, f"{text} is no {kind}"
    return min(whole, key=lambda reading: reading[0])[1]


def found_in(sentence, kind):
    """The longest reading at each place that is no guess."""
    words, at, found = pack(sentence, "tokens").words_of(sentence), 0, []
    while at < len(words):
        ends = [end for end, _, cost in slot(sentence, kind).read(words, at) if cost < GUESS_COST / 2]
        found += ["".join(words[at : max(ends)])] if ends else []
        at = max(ends, default=at + 1)
    return found


def rings(when, most=1):
    moments = []
    for each in when.each():
        if each.after_s is not None:
            moments.append(NOW + timedelta(seconds=each.after_s))
        elif timing := each.with_usual_hour().with_hour_of(NOW).appointment(NOW, "soonest"):
            moment = datetime.fromisoformat(timing.local)
            for _ in range(most if timing.repeats else 1):
                moments += [moment] if moment else []
                moment = moment and following(timing, moment)
    return ", ".join(f"{at:%Y-%m-%d %H:%M}".removeprefix("2027-") for at in moments) or "never"


NUMBERS = """
    零 | 영 = 0
    两 | 二 | 兩 | 둘 | 두 | 이 = 2
    十五 | 一十五 | 십오 | 열다섯 | 열 다섯 = 15
    二十 | 스물 | 스무 | 이 십 = 20
    幺二零 | 一百二 | 一百二十 | 백이십 = 120
    两百零五 | 二百〇五 | 이백오 = 205
    两百五 | 二百五十 | 2百5 | 이백오십 = 250
    一千零五十 | 천오십 = 1050
    一万零二 | 만 이 = 10002
    一万二 | 1万2 | 1.2万 | 一点二万 | 一萬兩千 | 만 이천 | 1만 2천 | 1만 2000 = 12000
    만 오천 원 | 15,000원 | 一万五千块钱 = 15000
    三千五百万 | 삼천오백만 | 3500만 = 35000000
    一亿两千万 | 일억 이천만 = 120000000
    两万亿 | 이조 = 2000000000000
    三点一四 | 삼 점 일사 | 3쩜14 = 3.14
    三块五 | 三块五毛 | 3元5角 | 三块半 | 三又二分之一 = 3.5
    三块五毛二 = 3.52
    十块零五分 = 10.05
    五毛 | 二分之一 | 이분의 일 | 零点五 = 0.5
    负五 | 零下五 | 마이너스 오 | 영하 5 = -5
"""
LENGTHS = """
    三十秒 | 半分钟 | 30秒钟 | 삼십 초 = 30
    一分半 | 一分半钟 | 一分三十秒 | 1分30 | 일 분 반 | 1분 30초 = 90
    两分零五秒 | 이 분 오 초 = 125
    十分钟 | 10 分鐘 | 十分 | 十 | 십 분 | 10분 | 십 = 600
    一刻钟 | 십오분 = 900
    半小时 | 半个钟头 | 반 시간 = 1800
    三刻钟 = 2700
    一小时零五分 | 한 시간 오 분 = 3900
    一个小时二十分钟 | 一小时二十 | 한 시간 이십 분 | 1시간하고 20분 = 4800
    一个半小时 | 一小时半 | 一点五小时 | 1.5个小时 | 한 시간 반 | 1.5시간 = 5400
    俩小时 | 两个钟头 | 두시 간 = 7200
    两个半小时 | 두 시간 반 = 9000
    二十四小时 | 一天 | 이십사 시간 | 스물네 시간 | 하루 = 86400
    三天 | 사흘 | 삼 일 = 259200
    一个星期 | 一周 | 일주일 | 한 주 = 604800
    보름 = 1296000
"""
TIMES = """
    三点 | 下午三点 | 15点 | 十五时 | 3点钟 | 大约三点整 | 세 시 | 오후 3시 정각 | 15시쯤 = 03-10 15:00
    낮 세 시 | 오후에 3시 = 03-10 15:00
    三点一刻 | 3点15 | 三点过一刻 | 下午3:15 | 세 시 십오 분 | 3시 15 = 03-10 15:15
    三点零五 | 3点05 | 三点五分 | 三点过五分 | 세 시 오 분 = 03-10 15:05
    三点三刻 | 差一刻四点 | 四点差一刻 | 네 시 십오 분 전 = 03-10 15:45
    差十分八点 | 八点差十分 | 晚上八点提前十分钟 | 여덟 시 십 분 전 | 저녁 8시 10분 전 = 03-10 19:50
    今晚八点半 | 晚上08:30 | 晚8点半 | 晚上20:30 | 오늘 밤 여덟 시 반 | 8시 30분 저녁 = 03-10 20:30
    저녁 8:30 pm = 03-10 20:30
    今晚 | 今天晚上 | 오늘 밤 = 03-10 20:00
    零点 | 午夜 | 今晚十二点 | 晚上12点 | 24点 | 凌晨12点 | 今天零点 | 明天零点 | 半夜十二点 = 03-11 00:00
    자정 | 오늘 자정 | 밤 열두 시 | 자정 12시 | 오전 12시 | 영 시 | 12시 자정 = 03-11 00:00
    凌晨两点 | 今晚两点 | 晚上两点 | 今晚凌晨两点 | 明天凌晨两点 | 새벽 두 시 | 오늘 밤 새벽 2시 = 03-11 02:00
    明晚一点 | 明天半夜一点 | 내일 밤 한 시 = 03-12 01:00
    中午 | 中午 12 点 | 上午十二点 | 明天中午 | 정오 | 낮 12시 | 12시 정오 | 오후 열두 시 = 03-11 12:00
    내일 점심 = 03-11 12:00
    中午十一点 | 점심 11시 = 03-11 11:00
    中午一点 | 明天一点 | 낮 한 시 = 03-11 13:00
    明早七点 | 明天早上7点 | 明天的上午七点 | 7:00 a.m.明天 | 내일 아침 일곱 시 = 03-11 07:00
    내일은 오전 7시 | 낼 7시 = 03-11 07:00
    十分钟后 | 10分钟以后 | 过十分钟 | 十分后 | 十分钟内 | 십 분 뒤 | 10분 후 | 10분 있다가 = 03-10 14:10
    지금부터 10분 = 03-10 14:10
    两个半小时之后 | 두 시간 반 뒤 = 03-10 16:30
    后天九点 | 後天九點 | 两天后九点 | 周五九点 | 这个礼拜五九点 | 本周周五九点 | 12号九点 = 03-12 09:00
    모레 9시 | 내일 모레 9시 | 이틀 뒤 9시 | 금요일에 오전 9시 | 이번 주 금요일 9시 = 03-12 09:00
    십이 일 아홉 시 = 03-12 09:00
    大后天九点 | 这周末九点 | 글피 9시 | 사흘 후 9시 | 이번 주말 9시 = 03-13 09:00
    星期天九点 | 周日九点 | 일요일 9시 = 03-14 09:00
    周一三点 | 下周一下午三点 | 월요일에 오후 3시 | 담주 월요일 세 시 = 03-15 15:00
    下周三十点 | 下个星期三十点 | 下周的周三十点 | 下周今天十点 | 다음 주 수요일 열 시 = 03-17 10:00
    다가오는 수요일 10시 = 03-17 10:00
    下周二十点 | 다음 화요일 10시 = 03-16 10:00
    下下周三九点 | 两周后的周三九点 | 다다음 주 수요일 9시 | 2주 뒤 수요일 9시 = 03-24 09:00
    两周后的周五九点 | 2주 후 금요일 9시 | 3월 26일 (금) 9시 | 2027. 3. 26. 9시 | 3.26号九点 = 03-26 09:00
    26/3/2027 九点 = 03-26 09:00
    明天这个时候 | 내일 이맘때 | 明天下午2.00 | 내일 2 pm = 03-11 14:00
    정오 10분 전 | 오전 1150 = 03-11 11:50
    农历2027年腊月初八上午九点 = 2028-01-04 09:00
    深夜 | 늦은 밤 | 오후 늦게 | 이른 아침 | 凌晨 = never
    这周一九点 | 昨天九点 | 이번 주 월요일 9시 | 어제 9시 | 2月30号九点 = never
    三天后 | 3일 후 = 03-13 14:00
    半个月后 | 보름 뒤 = 03-25 14:00
    一个月后 | 한 달 뒤 | 1개월 후 = 04-10 14:00
    明天起三周九点 | 내일부터 3주 9시 | 下个月一号九点 | 다음 달 일일 9시 | 4月1日九点 = 04-01 09:00
    사월 일일 9시 = 04-01 09:00
    月底九点 | 三月底九点 | 这个月最后一天九点 | 월말 9시 | 이달 말일 9시 | 삼월 삼십일일 9시 = 03-31 09:00
    삼월 이십일 아홉 시 | 三月二十号九点 = 03-20 09:00
    六月六号九点 | 6/6 九点 | 유월 육일 9시 | 현충일 9시 = 06-06 09:00
    十月十日九点 | 시월 십일 아홉 시 = 10-10 09:00
    십일월 십일일 9시 | 双十一九点 = 11-11 09:00
    二零二八年一月二日九点 | 2028-01-02 九点 | 2028.1.2九点 | 明年1月2号九点 = 2028-01-02 09:00
    28年1月2日九点 = 2028-01-02 09:00
    이천이십팔년 일월 이일 9시 | 내년 1월 2일 9시 | 2028/1/2 9시 = 2028-01-02 09:00
    七月的第一个周五九点 | 7월의 첫 번째 금요일 9시 | 칠월 첫째 주 금요일 9시 = 07-02 09:00
    july 2nd 오전 9시 = 07-02 09:00
    圣诞节前两天九点 | 平安夜的前一天九点 | 크리스마스 이틀 전 9시 | 크리스마스 이브 전날 9시 = 12-23 09:00
    中秋节九点 | 农历八月十五上午九点 | 추석 9시 | 음력 8월 15일 9시 = 09-15 09:00
    春节九点 | 大年初一九点 | 正月初一九点 = 2028-01-26 09:00
    설날 9시 | 음력 1월 1일 9시 = 2028-01-27 09:00
    除夕九点 | 大年三十九点 = 2028-01-25 09:00
    清明节九点 = 04-05 09:00
    北京时间明天下午五点 | 한국 시간으로 내일 오후 6시 = 03-11 09:00
    明天早上八点和下午五点 | 내일 오전 8시랑 오후 5시 = 03-11 08:00, 03-11 17:00
    下周四和周五九点 | 다음 주 목요일과 금요일 9시 = 03-18 09:00, 03-19 09:00
"""
REPEATS = """
    每天七点 | 每天早上七点 | 매일 아침 7시 | 아침마다 7시 = 03-11 07:00, 03-12 07:00, 03-13 07:00
    날마다 7시 = 03-11 07:00, 03-12 07:00, 03-13 07:00
    工作日七点 | 周一到周五七点 | 每周一至五七点 | 每天七点除了周末 = 03-11 07:00, 03-12 07:00, 03-15 07:00
    평일 7시 | 월요일부터 금요일까지 7시 | 주말 빼고 매일 7시 = 03-11 07:00, 03-12 07:00, 03-15 07:00
    주중에는 7시 = 03-11 07:00, 03-12 07:00, 03-15 07:00
    每周一三五七点 | 每周一、周三和周五七点 | 매주 월수금 7시 = 03-12 07:00, 03-15 07:00, 03-17 07:00
    월, 수, 금요일마다 7시 = 03-12 07:00, 03-15 07:00, 03-17 07:00
    每周一三点 | 每个星期一下午三点 | 매주 월요일 세 시 = 03-15 15:00, 03-22 15:00, 03-29 15:00
    월요일마다 3시 = 03-15 15:00, 03-22 15:00, 03-29 15:00
    周末九点 | 每周六日九点 | 주말마다 9시 | 토일 9시 = 03-13 09:00, 03-14 09:00, 03-20 09:00
    每隔一周的周四九点 | 每两周周四九点 | 격주 목요일 9시 = 03-11 09:00, 03-25 09:00, 04-08 09:00
    每两天早上九点 | 每隔一天早上九点 | 이틀마다 오전 9시 = 03-11 09:00, 03-13 09:00, 03-15 09:00
    이틀에 한 번 오전 9시 | 격일로 아침 9시 = 03-11 09:00, 03-13 09:00, 03-15 09:00
    每月五号九点 | 매월 5일 9시 | 매달 오일마다 9시 = 04-05 09:00, 05-05 09:00, 06-05 09:00
    每月最后一天九点 | 每月底九点 | 매달 말일 9시 = 03-31 09:00, 04-30 09:00, 05-31 09:00
    每月的第一个周一九点 | 매월 첫째 월요일 9시 = 04-05 09:00, 05-03 09:00, 06-07 09:00
    每年五月四号九点 | 매년 오월 사일 9시 = 05-04 09:00, 2028-05-04 09:00, 2029-05-04 09:00
    每隔三小时 | 세 시간마다 = 03-10 17:00, 03-10 20:00, 03-10 23:00
    每半小时 | 30분 간격으로 = 03-10 14:30, 03-10 15:00, 03-10 15:30
    每天九点到下午四点每小时 | 매일 9시부터 오후 4시까지 한 시간마다 = 03-10 15:00, 03-10 16:00, 03-11 09:00
    每天九点直到周五 | 连续两天每天九点 | 금요일까지 매일 9시 | 이틀 동안 매일 9시 = 03-11 09:00, 03-12 09:00
    下周一开始每天九点 | 다음 주 월요일부터 매일 9시 = 03-15 09:00, 03-16 09:00, 03-17 09:00
"""
CORRECTIONS = """
    明天晚上七点 > 八点 | 내일 저녁 7시 > 여덟 시 | 明天晚上七点 > 八 | 내일 저녁 7시 > 여덟 = 03-11 20:00
    明天早上七点 > 晚上 | 내일 아침 7시 > 저녁 | 明天 > 晚上七点 | 오늘 저녁 7시 > 내일 = 03-11 19:00
    明天早上十一点 > 十二点 | 내일 아침 11시 > 12시 | 明天七点 > 中午十二点 = 03-11 12:00
    下周三九点 > 周四 | 다음 주 수요일 9시 > 목요일 | 下周 > 周四九点 = 03-18 09:00
    下周五九点 > 这周五 | 다음 주 금요일 9시 > 이번 주 금요일 = 03-12 09:00
    五月五号九点 > 二十号 | 5월 5일 9시 > 20일 = 05-20 09:00
    明天深夜 > 两点 | 내일 밤늦게 > 두 시 = 03-12 02:00
    明天深夜 > 十一点 = 03-11 23:00
    十分钟后 > 二十分钟 | 10분 뒤 > 20분 = 03-10 14:20
"""
SUMS = """
    三加五 | 3加上5 | 三和五的和 | 二的三次方 | 二的立方 | 삼 더하기 오 | 3에 5를 더하면 | 3과 5의 합 = 8
    2의 3승 | 2의 세제곱 = 8
    五减三 | 5里减去3 | 五与三的差 | 8的立方根 | 5 빼기 3 | 5에서 3을 빼면 | 오에서 삼 빼 | 3을 5에서 빼면 = 2
    十除以二 | 10除2 | 用2除10 | 十的一半 | 根号25 | 25的平方根 | 10 나누기 2 | 10을 2로 나누면 | 루트 25 = 5
    25의 제곱근 = 5
    三加五乘二 | 3+5乘2 | 3 더하기 5 곱하기 2 = 13
    三加五再乘二 | 三加五的和乘以二 | (3+5)乘2 | 四的平方 | 3에 5를 더하고 2를 곱하면 | 4의 제곱 = 16
    2와 8을 곱하면 = 16
    八十的百分之十五 | 80的15% | 80乘百分之十五 | 80의 15퍼센트 | 팔십의 십오 프로 | 36의 3분의 1 = 12
    36的三分之一 = 12
    80加百分之十五 | 80 더하기 15% | 80에 15%를 더하면 = 92
    一百打八五折 | 100的85折 | 100에서 15% 할인하면 = 85
    三块五加两块八 = 6.3
    만 오천 원 곱하기 3 = 45000
    五的阶乘 | 5 팩토리얼 = 120
    十除以三的余数 | 10을 3으로 나눈 나머지 = 1
    2，4和9的平均数 | 2, 4, 9의 평균 = 5
    负三乘负二 | 마이너스 3 곱하기 마이너스 2 = 6
"""


@pytest.mark.parametrize(("text", "number"), table(NUMBERS))
def test_numbers(text, number):
    assert value(text, "number") == float(number)


@pytest.mark.parametrize(("text", "seconds"), table(LENGTHS))
def test_lengths(text, seconds):
    assert value(text, "duration").seconds == int(seconds)


@pytest.mark.parametrize("text", ["五分钟和十分钟", "五和十分钟", "5분이랑 10분", "5분, 10분"])
def test_several_lengths(text):
    assert [each.seconds for each in value(text, "durations")] == [300, 600]


@pytest.mark.parametrize(("text", "moments"), table(TIMES) + table(REPEATS))
def test_times(text, moments):
    assert rings(value(text, "when"), most=3) == moments


@pytest.mark.parametrize(("text", "moment"), table(CORRECTIONS))
def test_a_correction_keeps_what_it_does_not_replace(text, moment):
    old, new = (value(each, "when") for each in text.split(" > "))
    assert rings(slot(text, "when").amend(old, new)) == moment


@pytest.mark.parametrize(
    ("text", "joins"),
    table("""
        明天 > 八点 | 下周 > 周三 | 매일 > 아침 7시 = yes
        十点 > 下午 | 8시 > 내일 = no
        明天 > 后天 | 7시 > 8시 | 每年 > 中秋节 | 매년 > 음력 3월 5일 | 十分钟后 > 八点 = no
    """),
)
def test_two_halves_of_a_time_join(text, joins):
    old, new = (value(each, "when") for each in text.split(" > "))
    assert slot(text, "when").joins(old, new) == (joins == "yes")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        *((text, {"days_ahead": 0, "span": 3}) for text in ("未来三天", "这几天", "앞으로 사흘", "3일간")),
        *((text, {"days_ahead": 0, "span": 7}) for text in ("这周", "今后一周", "이번 주")),
        *((text, {"next_week": True}) for text in ("下周", "다음 주")),
        *((text, {"month": 10}) for text in ("十月份", "시월")),
        *(
            (text, {"window": (840, 960)})
            for text in ("下午两点到四点", "下午两到四点", "오후 두 시부터 네 시까지")
        ),
    ],
)
def test_periods(text, said):
    assert value(text, "period").said() == said


@pytest.mark.parametrize(("text", "answer"), table(SUMS))
def test_sums(text, answer):
    assert value(text, "sum").value == pytest.approx(float(answer))


def test_a_sum_with_no_answer_says_why():
    assert value("五除以零再加一", "sum").by_zero and value("5를 0으로 나누면", "sum").by_zero
    assert math.isnan(value("根号负四", "sum").value) and math.isinf(value("9의 9999승", "sum").value)


@pytest.mark.parametrize(
    "sentence",
    """
    等一下 | 声音大一点 | 晚一点提醒我 | 我有一点累 | 买一些菜 | 一起吃饭 | 十分感谢 | 万一下雨 | 千万别忘了
    播放周杰伦
    日本天气 | 下一首 | 买三明治 | 晚上好 | 三四点钟 | 农历闰四月十五号 | 八月十五 | 点一份外卖
    이 노래 | 할 일 목록 | 일정 시작 | 사과 구매 | 세탁 끝 | 네 | 문 열어 | 한국 분위기 | 만들어 줘
    소리 낮춰 | 올리브 오일
    내 일정 정리 | 표 예매해 줘 | 잡화 목록 | 보내 주세요 | 말해 주십시오 | 이 주제 | 점심 데이트 | 一日三餐
    설정한 시간 | 동네 시장 | 저녁 먹으라고 | 천천히 | 이 시간 | 한두 시간 | 고양이 분유
    """.strip()
    .replace("\n    ", " | ")
    .split(" | "),
)
def test_ordinary_words_hold_no_value(sentence):
    assert [found for kind in ("when", "duration", "sum") for found in found_in(sentence, kind)] == []
    if sentence not in ("农历闰四月十五号", "八月十五"):
        assert found_in(sentence, "number") == []


@pytest.mark.parametrize(
    ("sentence", "time"),
    table("""
        提醒我三点一起吃饭 = 三点
        一点提醒我开会 = 一点
        明天早一点叫我 = 明天
        下周三点外卖 = 下周三
        删除周三的闹钟 = 周三
        11시에 저녁 장보기 = 11시
        나한테내일우유사라고 = 내일
        내일 아침 택시 부르라고 = 내일아침
        오늘 저녁 오후 여덟 시 알람 = 오늘저녁오후여덟시
        七点坐三号线 = 七点
        八点二十个人开会 = 八点
        친구 십 분 뒤에 온대 | 라디오 십 분 뒤에 꺼 | 알람이 십 분 뒤에 울리게 = 십분뒤
        달리기 사십 분 뒤에 = 사십분뒤
        알람 이십 분 뒤에 = 이십분뒤
        삼월 이십일 일정 = 삼월이십일
        내일 정리하라고 | 내일 아침 먹으라고 = 내일
        세 시 장보기 | 세 시 반찬 사기 = 세시
        7시 10분 전화하라고 = 7시10분
        음력으로 생일인 3월 5일 9시 = 9시
    """),
)
def test_a_time_is_cut_from_its_sentence_at_the_right_syllable(sentence, time):
    assert found_in(sentence, "when") == [time]


@pytest.mark.parametrize(
    "label", ["那天开会", "几天后交费", "闰四月", "그날 회의", "3 영업일", "다음 달 중순"]
)
def test_a_time_that_cannot_be_read_is_still_noticed(label):
    words = pack(label, "tokens").words_of(label)
    assert any(pack(label, "slots").looks_like_a_time(words, at) for at in range(len(words)))
