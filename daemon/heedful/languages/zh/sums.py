"""Chinese sums: 三加五乘二, 根号九, 八十的百分之十五, 三和五的和."""

from heedful.languages.arithmetic import evaluate
from heedful.languages.syllabic import sums
from heedful.languages.syllabic.forms import Forms, row_of
from heedful.languages.syllabic.sums import Step, step
from heedful.languages.zh.numbers import read_signed

_percent = Forms({"百分之{number} | {number}%": sums.percent}, number=read_signed)
_number = Forms({"{n} | {n:percent}": lambda n: n}, n=read_signed, percent=_percent)
_between = Forms(
    {
        "加[上]": sums.PLUS,
        "减[去|掉]": sums.MINUS,
        "乘[以|上]": sums.TIMES,
        # In the schoolroom 二除十 is 10 ÷ 2, but in everyday speech 除 is short for 除以.
        "除[以|于]": sums.OVER,
        "模|mod": sums.REMAINDER,
    }
)
_of_all = Forms(
    {
        "的[总]和|之和|相加|加起来|加在一起": sums.PLUS,
        "的差|之差|相减": sums.MINUS,
        "的[乘]积|之积|相乘|乘起来": sums.TIMES,
        "的商|相除": sums.OVER,
    }
)
SUMS = sums.Sums(
    number=_number,
    between=_between,
    before=Forms({"根号[下]": Step(sums.ROOT, 2), "三次根号[下]": Step(sums.ROOT, 3)}),
    after=Forms(
        {
            "[的]平方 !根": Step(sums.POWER, 2),
            "[的]立方 !根": Step(sums.POWER, 3),
            "的{number}次(方|幂) !根": step(sums.POWER),
            "[的][算术]平方根 | 开[平]方 | 开根[号]": Step(sums.ROOT, 2),
            "[的]立方根 | 开立方": Step(sums.ROOT, 3),
            "的{number}次方根 | 开{number}次方": step(sums.ROOT),
            "的阶乘": Step(sums.FACTORIAL),
            "的一半": Step(sums.OVER, 2),
            "的{number}倍 | 的{number:percent}": step(sums.SHARE),
            "的{number}": lambda number: Step(sums.SHARE, number) if 0 < number < 1 else None,
            "[打|的]{number:discount}折": step(sums.SHARE),
        },
        number=read_signed,
        percent=_percent,
        discount=Forms(
            {
                "{n}": lambda n: n / 10 if n < 10 else n / 100 if n < 100 else None,
                "{n}{more:n}": lambda n, more: (10 * n + more) / 100 if max(n, more) < 10 else None,
                "对|半": 0.5,
            },
            n=read_signed,
        ),
    ),
    onward=Forms({"(再|然后[再]|里[面]|中){operation}{operand}": Step}, operation=_between, operand=_number),
    whole=Forms(
        {
            "{numbers}{operation:of_all}": sums.of_all,
            "{numbers}的平均(数|值)": lambda numbers: sums.of_all(None, numbers),
            "{a:number}除[以]{b:number}(的余数|余)": lambda a, b: evaluate([a, b], [sums.REMAINDER]),
            "用{b:number}(去除|除 !(以|于)){a:number}": lambda a, b: evaluate([a, b], [sums.OVER]),
        },
        number=_number,
        numbers=row_of(_number, Forms("和|与|跟|及|{figures}", figures=sums.between_figures)),
        of_all=_of_all,
    ),
    closing=Forms("的(和|差|积|商|结果)[再]"),
)
