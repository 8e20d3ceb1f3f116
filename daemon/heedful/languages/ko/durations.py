"""Korean lengths of time: 십 분, 한 시간 반, 사흘, 보름."""

from heedful.languages.ko.numbers import (
    NUMERALS,
    read_amount,
    read_count,
    read_figures,
    read_native,
    read_number,
    read_sino,
)
from heedful.languages.syllabic.forms import Forms, numbered, within
from heedful.languages.syllabic.lengths import Lengths, and_a_half, length, months
from heedful.languages.values import DAY_S

# Minutes are counted in Sino-Korean: 두 분 is two people, and 세 주 may be three weeks.
_sino = Forms(
    {"!{native} {n} | &일 {n:sino}": lambda n: n},
    native=read_native,
    n=read_amount,
    sino=NUMERALS.starting(NUMERALS.read),
)
_unit = Forms({"초 | sec | s": 1, "분 !(의{n}) | min": 60, "일 !(요일|곱)": DAY_S}, n=read_sino)
_piece = Forms(
    {
        "{amount:sino}{unit}": length,
        "{amount:sino}분반 !(복|찬|려|드시|죽)": lambda amount: and_a_half(amount, 60),
        # 이 시간 is "this time".
        "!((이|일|사|오|구|만|공|영)시간) {amount}(시간|h)": lambda amount: length(amount, 3600),
        "{amount}시간반 !(복|찬|려|드시|죽)": lambda amount: and_a_half(amount, 3600),
        "반시간": length(0.5, 3600),
        "{amount}(주[일] !(세요|라고|문|말|차|소))": lambda amount: length(amount, 7 * DAY_S),
        "{days}": lambda days: length(days, DAY_S),
        "보름 !달": length(15, DAY_S),
    },
    amount=read_amount,
    sino=_sino,
    unit=_unit,
    days=numbered("하루 이틀 사흘 나흘 닷새 엿새 이레 여드레 아흐레 열흘", 1),
)
LENGTHS = Lengths(
    piece=_piece,
    link=Forms("[하고]"),
    last_number=Forms({"{n} !(분|초|시|일|개|번|월)": lambda n: n}, n=within(read_figures, 10, 59)),
    number=read_number,
    joint=Forms("[짜리][하나](과|와|하고|[이]랑|그리고) | >(분|초|시간)"),
)
read_length = LENGTHS.length
read_months = Forms(
    {
        "{n:sino}개월 | ({n:native}|{n:figures})달 !(러|걀|력)": lambda n: months(n),
        "{n:sino}년": lambda n: months(12 * n),
        "{n:sino}년반": lambda n: months(12 * n + 6),
        "{n:sino}년{more:count}(개월|달)": lambda n, more: months(12 * n + more),
        "반년": 6,
    },
    sino=_sino,
    native=read_native,
    figures=read_figures,
    count=read_count,
)
