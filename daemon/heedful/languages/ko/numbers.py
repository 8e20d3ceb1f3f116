"""Korean numbers, Sino-Korean and native: 이십오, 스물다섯, 만 오천 원, 삼 점 오, 삼분의 일."""

from collections.abc import Iterator

from heedful.languages.costs import GUESS_COST
from heedful.languages.syllabic.forms import Forms, Reading, any_of, numbered
from heedful.languages.syllabic.numerals import Numerals, decimal, plain
from heedful.languages.words import Words, word_set

NUMERALS = Numerals(
    digits={digit: value for value, digit in enumerate("영일이삼사오육칠팔구")} | {"공": 0, "륙": 6},
    powers={"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8, "조": 10**12},
    shortens=False,
    needs_no_one=("십", "백", "천", "만"),
    takes_no_one=("십", "백"),
)
_NATIVE_SYLLABLES = word_set("한 두 세 네 둘 셋 넷 열 쉰")

read_sino = NUMERALS.starting(NUMERALS.whole)
_units = numbered("하나|한 둘|두 셋|세|석 넷|네|넉 다섯 여섯 일곱 여덟|여덜|여덞 아홉", 1)
_tens = numbered("열 스물|스무 서른 마흔 쉰 예순 일흔 여든 아흔", 1)
read_native = Forms(
    {"{tens}[{units}] | {units}": lambda tens=0, units=0: 10 * tens + units}, tens=_tens, units=_units
)
read_figures = Forms(
    {"!{spelt} {n}": lambda n: n}, spelt=Forms("|".join((*NUMERALS.digits, *NUMERALS.powers))), n=read_sino
)
read_count = any_of(read_sino, read_native)
read_amount = Forms(
    {"{n} | {n:native}": lambda n: n, "{whole}(점|쩜){digits}[{power}]": decimal},
    n=NUMERALS.starting(NUMERALS.read),
    native=read_native,
    whole=read_sino,
    digits=NUMERALS.starting(NUMERALS.one_by_one),
    power=Forms({"만": 10**4, "억": 10**8}),
)
_unsigned = Forms(
    {
        "{n}[원] !(분의)": lambda n: n,
        "[{whole}(과|와)]{under:whole}분의{n}": lambda under, n, whole=0: (
            whole + n / under if under else None
        ),
    },
    n=read_amount,
    whole=read_sino,
)
read_signed = Forms({"{n}": lambda n: plain(n), "(마이너스|영하|-){n}": lambda n: -plain(n)}, n=_unsigned)
_counter = Forms("으로|로 !(그|봇)|까지|퍼센트|프로 !그|%|단계|칸|만큼|정도|개|[이]요$|$")
_only = Forms("{n}만 !(원|{n})", n=read_figures)


def read_number(words: Words, at: int) -> Iterator[Reading]:
    """Nearly every numeral of one syllable is also a word, or the start of many."""
    for end, value, _ in read_signed(words, at):
        is_lone = end == at + 1 and not words[at][0].isdecimal()
        is_sure = _counter(words, end) and not (words[at] in ("네", "만") and end == len(words))
        means_only = end == at + 2 and _only(words, at)  # 10만 올려 is "just by ten"
        yield end, value, GUESS_COST if (is_lone or means_only) and not is_sure else 0.0


def is_numeral(word: str) -> bool:
    return word in NUMERALS or word in _NATIVE_SYLLABLES
