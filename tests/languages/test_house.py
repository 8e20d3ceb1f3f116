"""The rewording for Home Assistant. tests/servers/test_languages.py puts its results to a real one."""

import pytest

from heedful.languages import load


@pytest.mark.parametrize(
    ("language", "text", "sent"),
    [
        ("zh", "二楼灯亮度调到百分之二十五。", "二楼灯亮度调到百分之25"),
        ("zh", "空调温度调到二十六点五度", "空调温度调到26.5度"),
        ("ko", "이 층 조명 밝기 오십 퍼센트로 해 줘", "이 층 조명 밝기 50 퍼센트로 해 줘"),
    ],
)
def test_a_level_goes_in_digits_and_a_name_does_not(language, text, sent):
    assert load(language).house.spelt(text) == sent


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("zh", "请不要给前门开锁", "不要"),
        ("zh", "你能别关门吗", "别"),
        ("zh", "台灯关了吗", "吗"),
        ("ko", "현관문을 안 열어 줘", "안"),
        ("ko", "현관문 잠금 풀어 주지 마", "지 마"),
    ],
)
def test_no_rewording_loses_a_negation_or_makes_a_question_a_command(language, text, kept):
    house = load(language).house
    assert kept in house.mended(house.mended(text))
