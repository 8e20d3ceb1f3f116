import random
import re

import pytest

from heedful.languages.ko import aloud as ko
from heedful.languages.zh import aloud as zh


def chinese_words(text):
    return re.findall(r"[\u4e00-\u9fff][，。]?|[^\s\u4e00-\u9fff]+", text)


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("2个，12个，22个", "两个，十二个，二十二个"),
        ("第2个，2月2日，2号，2楼，2年级", "第二个，二月二日，二号，二楼，二年级"),
        ("2小时2分钟，2天，2周", "两小时两分钟，两天，两周"),
        ("下午2点02分，7点半，3点一刻，凌晨0点", "下午两点零二分，七点半，三点一刻，凌晨零点"),
        ("2:00，7:05，14:30", "两点，七点零五分，十四点三十分"),
        ("2026年10月1日，2026-06-02，5000年", "二零二六年十月一日，二零二六年六月二日，五千年"),
        ("10，15，105，110，200，2200，22000", "十，十五，一百零五，一百一十，两百，两千二百，两万两千"),
        ("10,000，1,234,567，2亿", "一万，一百二十三万四千五百六十七，两亿"),
        ("等于2，2.5小时，0.05", "等于二，二点五小时，零点零五"),
        ("2块，2元，¥12.50，￥２，$2万，₩3,000", "两块，两元，十二点五元，两元，两万美元，三千韩元"),
        ("2%，3-5%，涨了-1.5%", "百分之二，百分之三到五，涨了负百分之一点五"),
        ("是-5，气温-2度，-3°C", "是负五，气温零下两度，零下三摄氏度"),
        ("3+2=5，1/2，3:2", "三加二等于五，二分之一，三比二"),
        ("2~3天，5km/h，2kg", "两到三天，每小时五公里，两公斤"),
        ("电话13812345678，拨打110", "电话幺三八，幺二三四，五六七八，拨打幺幺零"),
        ("验证码是204816，010-12345678", "验证码是二零四八幺六，零幺零，幺二三四，五六七八"),
        ("等于13000000000", "等于一百三十亿"),
    ],
)
def test_chinese(written, spoken):
    assert "".join(zh.spoken_forms(chinese_words(written))) == spoken


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("3시 3분 3초, 12시에, 0시, 14시", "세 시 삼 분 삼 초, 열두 시에, 영 시, 십사 시"),
        ("2시간마다, 24시간, 7:05", "두 시간마다, 이십사 시간, 일곱 시 오 분"),
        ("1개, 20개가, 21살, 4 명, 100개", "한 개, 스무 개가, 스물한 살, 네 명, 백 개"),
        ("3개월, 3달, 3달러, 3일, 3주", "삼 개월, 세 달, 삼 달러, 삼 일, 삼 주"),
        ("1번째, 2번째, 3번 울려요, 3번 버스, 제2장", "첫 번째, 두 번째, 세 번 울려요, 삼 번 버스, 제이장"),
        ("6월 6일, 10월 10일, 11월", "유월 육 일, 시월 십 일, 십일월"),
        ("2026-06-02", "이천이십육 년 유월 이 일"),
        ("10,000원, 1만 원, ₩15,000, $2.50", "만 원, 만 원, 만 오천 원, 이 점 오 달러"),
        ("110000, 100,000,000", "십일만, 일억"),
        ("0.5, 3.14예요, 50%로", "영 점 오, 삼 점 일사예요, 오십 퍼센트로"),
        ("-5, -3도, -3°C", "마이너스 오, 영하 삼 도, 영하 삼 도"),
        ("3 + 2, 1/2", "삼 더하기 이, 이분의 일"),
        ("010-1234-5678, 119에 전화", "공일공, 일이삼사, 오육칠팔, 일일구에 전화"),
    ],
)
def test_korean(written, spoken):
    assert " ".join(ko.spoken_forms(written.split())) == spoken


def test_what_is_said_stays_with_its_written_word():
    assert zh.spoken_forms(["下", "午", "2", "点，", "50%。"]) == ["下", "午", "两", "点，", "百分之五十。"]
    assert ko.spoken_forms(["오후", "2시", "30분이에요."]) == ["오후", "두 시", "삼십 분이에요."]


@pytest.mark.parametrize("pack", [zh, ko])
def test_any_text_gives_a_form_for_each_word_and_no_digit(pack):
    chance = random.Random(1)
    pieces = [*"0123456789" * 3, *"-+.,:/%$¥₩°~=()년월시개年点个万A２٣", "000", "9" * 17, "km"]
    for _ in range(1000):
        words = ["".join(chance.choices(pieces, k=chance.randrange(9))) for _ in range(chance.randrange(4))]
        spoken = pack.spoken_forms(words)
        assert len(spoken) == len(words), words
        assert not re.search("[0-9\0]", "".join(spoken)), words
