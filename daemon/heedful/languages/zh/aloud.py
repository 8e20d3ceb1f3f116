"""Reads numbers as a speaker of Mandarin would: 两 before a measure word, and a year by its digits."""

import re
from functools import cache
from pathlib import Path

from unicode_rbnf import RbnfEngine

from heedful.languages.syllabic.aloud import Aloud

_MEASURE = re.compile(
    r"(?:[到至\0]\d+)? ?(?!年级|次方|分之)"  # both ends of a range count the same thing
    r"(?:[个点天周年岁次遍分秒件条项只本首张台位名人份杯瓶盒包袋罐碗盘片块元毛角"
    r"斤克米升度倍种双对辆把根支颗粒勺家间部集句步场趟百千万亿]"
    r"|小时|星期|公[里斤]|[厘毫][米升克]|英[里镑]|[美欧韩港日]元|[摄华]氏度)"
)
_YEARS = range(1100, 2200)


@cache
def _engine() -> RbnfEngine:
    return RbnfEngine.for_language("zh")


class _Numerals:
    def whole(self, value: int, before: str, after: str) -> str:
        if value in _YEARS and re.match(r" ?年(?!前|后|历史)|[-~–到至]\d{4}年", after):
            return "".join(self.whole(int(digit), "", "") for digit in str(value))
        said = _engine().format_number(value, ruleset_names=["spellout-cardinal"]).text
        if value and before.endswith("0"):  # 七点零五分
            return "零" * bool(re.search("[点时分]0$", before)) + said
        if before.rstrip().endswith(("第", "分之")):
            return said
        if value == 2 and _MEASURE.match(after):
            return "两"
        return re.sub(r"^二(?=[百万亿])|二(?=千)", "两", said)


spoken_forms = Aloud(Path(__file__).with_suffix(".toml"), _Numerals())
