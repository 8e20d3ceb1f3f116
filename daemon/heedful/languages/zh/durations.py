"""Chinese lengths of time: 十分钟, 一刻钟, 两个半小时, 一分三十秒."""

from functools import partial

from heedful.languages.syllabic.forms import Forms, within
from heedful.languages.syllabic.lengths import Lengths, and_a_half, length, months
from heedful.languages.values import DAY_S
from heedful.languages.zh.numbers import numeral, read_amount, read_last, read_number, read_whole

_amount = Forms({"{n}": lambda n: n, "俩": 2, "仨": 3}, n=read_amount)
_unit = Forms(
    {
        "秒[钟] | s | sec": 1,
        "分钟 | min | mins": 60,
        "小时 | 钟头 | h": 3600,
        "天": DAY_S,
        "周 !年 | 星期 | 礼拜": 7 * DAY_S,
    }
)
_piece = Forms(
    {
        "{amount}[个 !((周|星期|礼拜)({numeral}|日|天) !次)]{unit}": length,
        "{amount}(个半{unit} | [个]{unit}半 !(个|小时|分))": and_a_half,
        "半[个]{unit}": lambda unit: length(0.5, unit) if unit < DAY_S else None,
        # 十分 is also "very".
        "(!(十分) ? | &(十分($|[之|以]后)) ? | ??) {amount}分 !(钟|之{numeral}|贝|钱|熟)": partial(
            length, unit=60
        ),
        "{amount}分半[钟]": lambda amount: and_a_half(amount, 60),
        "{amount:quarters}刻(钟|?)": lambda amount: length(15 * amount, 60),
        "{amount}日 &([之|以](后|前|内))": lambda amount: length(amount, DAY_S),
    },
    amount=_amount,
    quarters=within(read_whole, 1, 3),
    unit=_unit,
    numeral=numeral,
)
LENGTHS = Lengths(
    piece=_piece,
    link=Forms("[零|又]"),
    last_number=within(read_last, 10, 59),
    number=read_number,
    joint=Forms("(和|跟|与|还有|以及)[一个] | 一个 | <{numeral} &{numeral}", numeral=numeral),
)
read_length = LENGTHS.length
read_months = Forms(
    {
        "{n}个月": lambda n: months(n),
        "{n}年": lambda n: months(12 * n),
        "{n}年半": lambda n: months(12 * n + 6),
        "{n}年[零]{more:n}个月": lambda n, more: months(12 * n + more),
        "半年": 6,
    },
    n=_amount,
)
