"""Korean sums, with the operator between the numbers or as a verb after them: 5 빼기 3, 5에서 3을 빼면."""

from heedful.languages.arithmetic import evaluate
from heedful.languages.ko.numbers import read_signed
from heedful.languages.syllabic import sums
from heedful.languages.syllabic.forms import Forms, row_of
from heedful.languages.syllabic.sums import Step, step

_percent = Forms({"{number}(퍼센트|프로|%)": sums.percent}, number=read_signed)
_number = Forms({"{n} | {n:percent}": lambda n: n}, n=read_signed, percent=_percent)
_DO = "(하(면|고|기|여)|해[서]|한)"
_verb = Forms(
    {
        f"(더|합){_DO} | 합(치(면|고)|쳐[서]|친)": sums.PLUS,
        "빼[면|고|기|서] | 뺀": sums.MINUS,
        f"곱{_DO}": sums.TIMES,
        "나누(면|고|기|어[서]) | 나눠[서] | 나눈": sums.OVER,
    }
)
_THEN = "[값|것|거|수|결과|다음|후|뒤]"
_FROM = "(에[서|다[가]]|을|를|>(고|서|다음|후|뒤))"
SUMS = sums.Sums(
    number=_number,
    between=Forms(
        {
            "더하기|플러스": sums.PLUS,
            "빼기|마이너스": sums.MINUS,
            "곱하기|곱": sums.TIMES,
            "나누기": sums.OVER,
            "mod": sums.REMAINDER,
        }
    ),
    before=Forms({"루트|제곱근": Step(sums.ROOT, 2), "세제곱근": Step(sums.ROOT, 3)}),
    after=Forms(
        {
            f"[의|을|를]제곱[{_DO}] !근": Step(sums.POWER, 2),
            "의{number}(제곱 !근|승)": step(sums.POWER),
            "세제곱 !근": Step(sums.POWER, 3),
            "[의](제곱근|루트)": Step(sums.ROOT, 2),
            "[의]세제곱근": Step(sums.ROOT, 3),
            "[의](팩토리얼|계승)": Step(sums.FACTORIAL),
            "의(절반|반)": Step(sums.OVER, 2),
            "의{number}배 | 의{number:percent}": step(sums.SHARE),
            "의{number}": lambda number: Step(sums.SHARE, number) if 0 < number < 1 else None,
            f"[의|에서|을|를]{{percent}}할인[{_DO}]": lambda percent: Step(sums.SHARE, 1 - percent),
        },
        number=read_signed,
        percent=_percent,
    ),
    onward=Forms(
        {
            f"{_THEN}[거기]{_FROM}[다시]{{operand}}[을|를|[으]로]{{operation}}": Step,
        },
        operand=_number,
        operation=_verb,
    ),
    whole=Forms(
        {
            "{numbers}([을|를][다|모두]{operation:verb}|의{operation:noun})": sums.of_all,
            "{numbers}의평균": lambda numbers: sums.of_all(None, numbers),
            "{a:number}(을|를|나누기){b:number}[[으]로나눈|의]나머지": lambda a, b: evaluate(
                [a, b], [sums.REMAINDER]
            ),
            "{b:number}(을|를){a:number}에서{operation:verb}": lambda a, b, operation: evaluate(
                [a, b], [operation]
            ),
        },
        number=_number,
        numbers=row_of(_number, Forms("와|과|하고|[이]랑|{figures}", figures=sums.between_figures)),
        verb=_verb,
        noun=Forms({"합[계]": sums.PLUS, "차[이]": sums.MINUS, "곱": sums.TIMES}),
    ),
    closing=Forms({}),
)
