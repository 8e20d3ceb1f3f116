import re
from pathlib import Path

import pytest

from heedful import languages
from heedful.languages.catalogue import Catalogue, fill
from heedful.languages.ko.agreement import agree

REPLIES = Catalogue(Path(languages.__file__).parent / "ko/replies", agree)


def said(template, word):
    return fill(template, {"it": word}, agree)


@pytest.mark.parametrize(
    ("particle", "agreeing"),
    [
        ("[을/를]", "빵을 우유를 달걀을 ‘빵’을 ‘우유?’를 빵(2개)을 50%를 3℃를 2kg을 7:30을 $5를"),
        ("[은/는]", "0은 1은 2는 3은 4는 5는 6은 7은 8은 9는 10은 20은 100은 1,000은 10,000은 3.5는 0.01은"),
        (
            "[이/가]",
            "TV가 USB가 PC가 LCD가 URL이 FM이 CNN이 Apple이 Queen이 iPhone이 book이 milk가 Spotify가",
        ),
        ("[과/와]", "물과 사과와 song과 coffee와 cup과 speaker와"),
        ("[으로/로]", "30으로 7로 1로 8로 5로 6으로 서울로 부산으로 제주로 Google로 100,000,000으로"),
        ("[이에요/예요]", "3시예요 30분이에요 화요일이에요 12예요 13이에요"),
    ],
)
def test_a_particle_agrees_with_the_word_as_it_is_said(particle, agreeing):
    for expected in agreeing.split():
        word = re.sub(f"(?:{particle[1:-1].replace('/', '|')})$", "", expected)
        assert said("{it}" + particle, word) == expected


def test_a_particle_follows_a_quote_of_the_template_and_an_empty_value():
    assert said("‘{it}’[이라고/라고]", "밥") == "‘밥’이라고"
    assert said("지금{it}[은/는]", "") == "지금은"
    assert said("{it}[은/는]", "") == "는"


def test_the_users_own_brackets_stay():
    assert said("{it}[을/를] 추가", "빵[이/가] {it} 밥") == "빵[이/가] {it} 밥을 추가"


def test_some_times_take_no_particle():
    assert [said("{it}[에]", time) for time in ("7시", "2시간마다", "내일")] == ["7시에", "2시간마다", "내일"]


@pytest.mark.parametrize(
    ("step", "forms"),
    [
        ("삭제하기", "삭제할까요 삭제하지 삭제하려고"),
        ("켜기", "켤까요 켜지 켜려고"),
        ("열기", "열까요 열지 열려고"),
        ("닫기", "닫을까요 닫지 닫으려고"),
        ("잠그기", "잠글까요 잠그지 잠그려고"),
        ("백업", "백업을 실행할까요 백업을 실행하지 백업을 실행하려고"),
        ("청소기", "청소기를 실행할까요 청소기를 실행하지 청소기를 실행하려고"),
        ("전열기", "전열기를 실행할까요 전열기를 실행하지 전열기를 실행하려고"),
    ],
)
def test_a_step_takes_an_ending(step, forms):
    assert said("{it}[-을까요] {it}[-지] {it}[-으려고]", step) == forms


def test_every_step_of_the_catalogue_is_a_known_verb():
    steps = [text for text in REPLIES.sentences.values() if re.search(r"(?<! )기$", text)]
    assert len(steps) > 50
    for step in steps:
        assert said("{it}[-지]", step) == step[:-1] + "지"


def test_no_mark_is_left_in_any_sentence():
    for key, text in REPLIES.sentences.items():
        assert "[" not in REPLIES.say(key, dict.fromkeys(re.findall(r"\{(\w+)\}", text), "빵")), key
