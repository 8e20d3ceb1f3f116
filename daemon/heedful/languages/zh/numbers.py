"""Chinese numbers: 一百零五, 两百五, 一万二, 三点一四, 三分之一, 三块五."""

from heedful.languages.syllabic.forms import Forms, within
from heedful.languages.syllabic.numerals import Numerals, decimal, plain

NUMERALS = Numerals(
    digits={
        digit: value
        for value, forms in enumerate(("零〇", "一幺", "二两", *"三四五六七八九"))
        for digit in forms
    },
    powers={"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8},
    shortens=True,
    needs_no_one=("十",),
)

read_whole = NUMERALS.starting(NUMERALS.whole)
read_digits = NUMERALS.starting(NUMERALS.one_by_one)
numeral = NUMERALS.starting(NUMERALS.any_one)
# The last word of a form needs this check, or 二十 would be read out of 二十五 or 二十个.
read_last = Forms(
    {"{n} !({numeral}|{measure})": lambda n: n},
    measure=Forms("个|号|日|月|年|天|周|楼|层|路|块|元|人|位|次|遍|岁|度|件|斤|片|粒|杯|小时|点|时|分|秒|%"),
    n=read_whole,
    numeral=numeral,
)
read_amount = Forms(
    {
        "{n}": lambda n: n,
        "{whole}点{digits}[{power}]": decimal,
    },
    n=NUMERALS.starting(NUMERALS.read),
    whole=read_whole,
    digits=read_digits,
    power=Forms({"万": 10**4, "亿": 10**8}),
)
_unsigned = Forms(
    {
        "{n} !(分之)": lambda n: n,
        "[{whole}又]{under:whole}分之{n}": lambda under, n, whole=0: whole + n / under if under else None,
        "{digits} !{numeral}": lambda digits: int(digits) if len(digits) > 2 else None,  # 幺二零
        "{n}(块|元|块钱)": lambda n: n,
        "{n:whole}(块|元)半": lambda n: n + 0.5,
        "{n:whole}(块|元){tenths:digit}[毛|角][钱] !{numeral}": lambda n, tenths: round(n + tenths / 10, 2),
        "{n:whole}(块|元)({tenths:digit}[毛|角]|零){cents:digit}[分][钱]": lambda n, cents, tenths=0: round(
            n + tenths / 10 + cents / 100, 2
        ),
        "{tenths:digit}(毛|角)[{cents:digit}[分]][钱]": lambda tenths, cents=0: (10 * tenths + cents) / 100,
    },
    n=read_amount,
    whole=read_whole,
    digit=within(read_whole, 1, 9),
    digits=read_digits,
    numeral=numeral,
)
read_signed = Forms({"{n}": lambda n: plain(n), "(负|零下|-){n}": lambda n: -plain(n)}, n=_unsigned)
_number = Forms(
    # Alone, 一 is mostly "a" or a piece of a word.
    {"(!一 | &(一(点|块|元|毛|角|又|{numeral}|格|级|档|挡|$)) | ??) {n}": lambda n: n},
    n=read_signed,
    numeral=numeral,
)
read_number = Forms(
    {"&{n:start} <(第|周|星期|礼拜|{numeral}) {n} !{numeral}": lambda n: n},
    start=Forms("{numeral}|负|-", numeral=numeral),
    n=_number,
    numeral=numeral,
)


def is_numeral(word: str) -> bool:
    return word in NUMERALS
