"""Reads numbers as a speaker of Korean would: in native or Sino-Korean numerals, as the counter demands."""

import re
from functools import cache
from pathlib import Path

from unicode_rbnf import RbnfEngine

from heedful.languages.syllabic.aloud import Aloud

# A counter is a whole word, but for what may be attached to it: 3장을 has one, and 3장르 has none.
_ENDS = r"(?=$|[^가-힣]|[이가은는을를에의도만과와로으예요씩째쯤당부까나라인입밖마짜반경간뿐정])"
_NATIVE = re.compile(
    r" ?(?:개|명|살|마리|잔|병|권|장|가지|달|곡|그릇|켤레|송이|군데|곳|사람|봉지|캔|컵|팩|판|통"
    r"|줄|조각|벌|배|알|모|단|상자|박스|숟가락|스푼|큰술|작은술|바퀴|칸|번째"
    rf"|번(?! ?(?:버스|출구|채널|트랙|문제|질문|곡|방|으로|에 전화))){_ENDS}"
)
_HOURS = re.compile(rf" ?시(간)?{_ENDS}")
_SINO = re.compile(r"개월|달러|단계|퍼센트|제곱|킬로|마일|[분초년일주원도층호회위번시개명살]")
_MONTHS = {6: "유", 10: "시"}


@cache
def _engine() -> RbnfEngine:
    return RbnfEngine.for_language("ko")


def _spell(value: int, rules: str) -> str:
    return _engine().format_number(value, ruleset_names=[rules]).text


class _Numerals:
    def whole(self, value: int, before: str, after: str) -> str:
        if value in _MONTHS and after.startswith("월"):
            return _MONTHS[value]
        if value == 1 and after.startswith(("만", "천", "백")):
            return ""
        counter = re.sub(r"^\0\d+", "", after)  # both ends of a range count the same thing
        if hours := _HOURS.match(counter):
            native = value <= (20 if hours[1] else 12)
        else:
            native = (
                bool(_NATIVE.match(counter)) and value < 100 and not re.search(r"(?<![가-힣])제 ?$", before)
            )
        if not (native and value):
            said = re.sub("^일(?=만)", "", _spell(value, "spellout-cardinal-sinokorean")) if value else "영"
            return said + " " * bool(_SINO.match(after))
        if value == 1 and counter.lstrip().startswith("번째"):
            return "첫 "
        if counter != after:
            return _spell(value, "spellout-cardinal-native").replace(" ", "")
        return _spell(value, "spellout-cardinal-native-attributive").replace(" ", "") + " "


spoken_forms = Aloud(Path(__file__).with_suffix(".toml"), _Numerals())
