"""Korean days: 모레, 다음 주 수요일, 삼월 오일, 월말, 추석, 음력 1월 15일."""

from functools import partial
from pathlib import Path

from heedful.languages.ko.numbers import read_figures, read_native, read_sino
from heedful.languages.syllabic import meanings
from heedful.languages.syllabic.almanac import Almanac, unless_lunar
from heedful.languages.syllabic.forms import Forms, any_of, numbered, row_of, within
from heedful.languages.syllabic.lookalikes import read_space
from heedful.languages.when import When

_ALMANAC = Almanac(Path(__file__).parent)
_OF = "[의|에[는]|은|는]"

_initial = numbered("월 화 수 목 금 토 일")
read_weekday = Forms({"{day}(요일|욜)[날]": lambda day: day}, day=_initial)
_run = Forms(
    {
        "{first}": lambda first: (first,),
        "({first}|{first:initial})(부터|에서|~)({last:first}|{last:initial} !요)[까지]": meanings.through,
    },
    first=read_weekday,
    initial=_initial,
)
read_weekdays = Forms(
    {
        "{runs}": meanings.flat,
        # 월수금. They are in the week's order, which 수화 and 금수 are not.
        "<(요|매|내|{n}) {days}[요일] !(요|곱)": lambda days: (
            days if len(days) > 1 and days == meanings.flat([days]) else None
        ),
    },
    runs=row_of(_run, Forms("[과|하고|이랑|및|그리고]"), most=7),
    days=row_of(_initial, Forms(""), most=7),
    n=read_figures,
)
_which = Forms({"이번|요번": 0, "다음|담": 1, "다다음|다담": 2, "지난|저번": -1, "지지난|저저번": -2})
_weeks = Forms({"{n}주": lambda n: n, "금주": 0, "차주": 1, "전전주": -2}, n=_which)
_months = Forms({"{n}달": lambda n: n, "이달|금월": 0, "내달|익월": 1}, n=_which)
_month = Forms({"{n}월 !(요일)": lambda n: n, "유월": 6, "시월": 10}, n=within(read_sino, 1, 12))
# In 이십일 일정 and 이 일을, the last 일 belongs to the next word.
_day = Forms(
    {
        "{n}일 !(요일|곱)": lambda n: n if n % 10 != 1 or n == 1 else None,
        "{n:figures}일 | {n}일 !(요일|곱|정 !(오|각|기|리|도)|어나|찍|기예보)": lambda n: n,
    },
    n=within(read_sino, 1, 31),
    figures=within(read_figures, 1, 31),
)
_nth = Forms(
    {"첫[번]째|첫": 1, "둘째": 2, "셋째": 3, "넷째": 4, "{n}번째": lambda n: n, "마지막": -1},
    n=within(any_of(read_native, read_figures), 1, 4),
)

_near = Forms(
    {
        "오늘|금일|이날 !(씨|짜)": When(days_ahead=0),
        "내일|낼 !(까|수|것|거)|명일|익일|[그]다음날 !(씨|짜)|담날|이튿날": When(days_ahead=1),
        "[내일|낼]모레": When(days_ahead=2),
        "글피": When(days_ahead=3),
        "그글피": When(days_ahead=4),
        "어제|어저께": When(days_ahead=-1),
        "그제|그저께": When(days_ahead=-2),
        "그끄제|그끄저께": When(days_ahead=-3),
        "[이번|요번]{weekday}": When,
        "[다가|돌아]오는{weekday}": partial(When, not_today=True),
        "(지난|저번){weekday}": partial(When, past=True),
        "(다음[번]|담){weekday}": partial(meanings.in_week, 1),
        "다다음{weekday}": partial(meanings.in_week, 2),
        f"{{weeks}}{_OF}{{weekdays}}": meanings.days_in_week,
        f"{{weeks}} !(말|{_OF}({{weekdays}}|주말))": meanings.in_week,
        f"{{weeks}}(말|{_OF}주말) | [다가|돌아]오는주말": meanings.weekend,
        "{weeks}[의]오늘": lambda weeks: When(days_ahead=7 * weeks),
        "{months_ahead}": When,
        "{months_ahead}[의]오늘": partial(When, from_now=True),
        "{years_ahead}": When,
        "{years_ahead}[의]오늘": lambda years_ahead: When(months_ahead=12 * years_ahead, from_now=True),
    },
    weekday=read_weekday,
    weekdays=read_weekdays,
    weeks=_weeks,
    months_ahead=_months,
    years_ahead=numbered("재작년 작년|지난해 올해|금년|이번해 내년|다음해 내후년", -2),
)
_dates = Forms(
    {
        "{year}년[도]": When,
        "{n:figures}년 &{month}": lambda n: When(year=2000 + n) if 9 < n < 100 else None,
        "[[다가|돌아]오는]{month}[달]": When,
        "(>(월|달|의) | !((일|이|사|오|구)일) | ??) [[다가|돌아]오는]{day}[날 !(씨|짜)]"
        " (>((월|달){day}) | !(동안|간 !(식|호|담)|째|치|후|뒤|이후|이내|안에|내 !(가|일)|마다))": When,
        "{year}(/|-){month:m}(/|-){day:d}[일] | {month:m}/{day:d}(일|? !/)": meanings.date,
        "{month:m}(/|-){day:d}(/|-){year}": meanings.date,
        "{year:y}{month:m}{day:d} | {day:late}(/|-){month:m}(/|-){year}": meanings.date,
        "{packed}[일] | {packed:dotted} &(아침|오전|오후|저녁|밤)": lambda packed: packed,
        ">(월|달|의) (말 !(해|하|고|씀)|말일|마지막날) | 월말|말일": When(day=-1),
        ">(월|달|의) (첫[째]날|첫번째날|초 &(에|$)) | 월초": When(day=1),
        "연말 !(정산)": When(month=12, day=31),
        "{nth}[주]{weekday}": When,
        ">({d}일) {weekday:initial} &{space}": When,  # 19일 (금)
    },
    year=within(read_sino, 1901, 2199),
    month=_month,
    day=_day,
    m=within(read_figures, 1, 12),
    d=within(read_figures, 1, 31),
    late=within(read_figures, 13, 31),
    y=within(read_figures, 2000, 2199),
    figures=read_figures,
    dotted=meanings.read_dotted,
    packed=meanings.read_packed_date,
    initial=_initial,
    space=read_space,
    nth=_nth,
    weekday=read_weekday,
)
_holidays = Forms(
    {
        "음력[으로][{year}년]{month}{day}": _ALMANAC.lunar,
        "설날|구정 !(물|책)|음력설": partial(_ALMANAC.lunar, 1, 1),
        "섣달그믐[날]": _ALMANAC.new_years_eve,
        "[정월]대보름[날]": partial(_ALMANAC.lunar, 1, 15),
        "부처님오신날|석가탄신일|[사월]초파일": partial(_ALMANAC.lunar, 4, 8),
        "단오[날|절]": partial(_ALMANAC.lunar, 5, 5),
        "[칠월]칠석[날]": partial(_ALMANAC.lunar, 7, 7),
        "추석[날]|한가위": partial(_ALMANAC.lunar, 8, 15),
        "부활절": partial(_ALMANAC.named, "easter"),
        "신정 !(동|역)|새해첫날": When(month=1, day=1),
        "(발|밸)런타인데이|발렌타인데이": When(month=2, day=14),
        "삼일절|3.1절": When(month=3, day=1),
        "화이트데이": When(month=3, day=14),
        "만우절": When(month=4, day=1),
        "식목일": When(month=4, day=5),
        "근로자의날|노동절": When(month=5, day=1),
        "어린이날": When(month=5, day=5),
        "어버이날": When(month=5, day=8),
        "스승의날": When(month=5, day=15),
        "현충일": When(month=6, day=6),
        "제헌절": When(month=7, day=17),
        "광복절": When(month=8, day=15),
        "국군의날": When(month=10, day=1),
        "개천절": When(month=10, day=3),
        "한글날": When(month=10, day=9),
        "(할로|핼러)윈[데이]": When(month=10, day=31),
        "빼빼로데이": When(month=11, day=11),
        "(크리스마스|성탄절)이브": When(month=12, day=24),
        "(크리스마스|성탄절)[날] !(이브)": When(month=12, day=25),
    },
    month=_month,
    day=within(_day, 1, 30),
    year=within(read_sino, 1901, 2199),
)
read_day = any_of(_near, _holidays, unless_lunar(_dates, Forms("음력|윤달|윤{month}", month=_month)))
