"""Korean times of day, offsets and repeats: 여덟 시 십 분 전, 한 시간 뒤, 매주 월수금."""

from dataclasses import replace
from functools import partial

from heedful.languages.ko.days import read_day, read_weekday, read_weekdays
from heedful.languages.ko.durations import read_length, read_months
from heedful.languages.ko.numbers import read_count, read_figures, read_native, read_sino
from heedful.languages.syllabic import meanings
from heedful.languages.syllabic.forms import Forms, Read, any_of, within
from heedful.languages.syllabic.times import Times
from heedful.languages.when import When

_LENGTH = "({length}|{months})"
_ABOUT = "[쯤|정도][만][더]"
_LATER = "([이]후 !(추|식)|뒤 !집|있다[가]|지나(서|면|고)|지난(후|뒤))"
_EARLIER = "([이]전 !(화|등|기|원|자|체|부 !터|달|송|철|시))"
_NOT_A_POINT = "!(동안|간|마다|에한번|일|반)"
_WITHIN = "(안 &(에|으로)|[이]내 !(일|가|려|내))"
# Morning, midday and evening are also the names of the meals.
_NO_MEAL = (
    "(&(에|엔|은|으로|이요|이야|이랑|과|까지|부터|쯤|마다|날씨|기온|알람|오전|오후|{hour}|{figures}|$)"
    " | >((일|낼|늘|레|제|말|피|날)(아침|점심|저녁)|때|시간) !([을|를]먹|식사|준비|메뉴|약|밥))"
)
_PART_OF_IT = "(일찍|늦게|중간|중반)"
_lengths: dict[str, Read] = {"length": read_length, "months": read_months}
# Hours are native numerals up to twelve: 일시 and 이 시 are other words.
_hour = any_of(
    within(read_native, 1, 24), within(read_figures, 0, 24), within(read_sino, 10, 24), Forms({"영|공": 0})
)

_part_of_day = Forms(
    {
        f"아침 {_NO_MEAL}": meanings.MORNING,
        # These have no usual hour, so it is asked for.
        f"오전|새벽|(이른|늦은)(아침|오전)|(아침|오전){_PART_OF_IT}|(am|a m) ??": When(period="am"),
        f"(이른|늦은)오후|오후{_PART_OF_IT}|(pm|p m) ??": When(period="pm"),
        f"(정오|한낮|점심[시간|때] {_NO_MEAL})[쯤|무렵]": meanings.MIDDAY,
        "[대]낮": meanings.DAYTIME,
        "오후": meanings.AFTERNOON,
        f"[이른|늦은|초]저녁[때] {_NO_MEAL}": meanings.EVENING,
        "밤|야간": meanings.NIGHT,
        "심야|늦은밤|밤늦게|(한밤[중]|자정) &({hour}시)": meanings.DEAD_OF_NIGHT,
        "(자정|한밤중) !({hour}시)": meanings.MIDNIGHT,
        "어젯밤|지난밤|간밤": replace(meanings.NIGHT, days_ahead=-1),
    },
    hour=_hour,
    figures=meanings.read_figures,
)
_bare_clock = Forms(
    {
        "{hour}시 !(간 !(식|호|담)|{n}분|반 !(복|찬|려|드시|납|상회))": meanings.clock,
        f"{{hour}}시{{minute:n}}분(!{_EARLIER}[{{second:n}}초])": meanings.clock,
        "{hour}시({minute:late}|하고{minute:n})분": meanings.clock,
        "{hour}시{minute:tens} !(분|초|시|일|월|개|번|층|명|{n})": meanings.clock,
        "{hour}시반 !(복|찬|려|드시|납|상회)": partial(meanings.clock, minute=30),
        f"{{hour}}시{{minute:n}}분{_EARLIER}": meanings.before_the_hour,
        "{hour} &(am|pm|a m|p m) | ?? &(삼|육|칠|팔|구){hour:n}시 !(간|작)": meanings.clock,
        "{figures}[분]": lambda figures: figures,
    },
    hour=_hour,
    n=read_sino,
    late=within(read_sino, 30, 59),
    tens=within(read_sino, 10, 59),
    figures=meanings.read_figures,
)
_clock = Forms(
    {
        "[정각|대략]{time}[정각|쯤|정도|무렵|께|경 &(에|$)]": lambda time: time,
        "{time}자정": lambda time: replace(time, **meanings.DEAD_OF_NIGHT.said()),
    },
    time=_bare_clock,
)
_edge = Forms(
    {"[{part}]{time}": meanings.in_part, "정오": meanings.NOON, "자정": meanings.MIDNIGHT},
    part=_part_of_day,
    time=_clock,
)
_NOW = "(지금[으로]부터|지금에서|앞으로)"
_offsets = Forms(
    {
        f"[{_NOW}]({_LENGTH}|{{months}}[하고]{{length}}){_ABOUT}({_LATER}[[의]오늘]|{_WITHIN} ?)"
        f" | 지금[으로]부터{_LENGTH} ? {_NOT_A_POINT}": partial(meanings.from_now, 1),
        f"[{_NOW}]{_LENGTH}{_EARLIER}": partial(meanings.from_now, -1),
        f"[{_NOW}]{{length}}{_LATER}[의]{{weekday}}": meanings.weeks_on,
    },
    **_lengths,
    weekday=read_weekday,
)
_shifts = Forms(
    {
        f"[보다|[가|이]되기]{_LENGTH}{_EARLIER}": partial(meanings.shift, -1),
        f"{_LENGTH}{_LATER} | >(부터){_LENGTH} ? {_NOT_A_POINT}": partial(meanings.shift, 1),
        "마다": When(),
        "이맘때|(이|같은|지금)(시간|시각)": When(from_now=True),
        "[바로|그]전날": When(shift_days=-1),
        "[바로|그]다음날|이튿날": When(shift_days=1),
    },
    **_lengths,
)
_days_of_week = Forms(
    {"평일[날]|주중": meanings.WORKDAYS, "주말": meanings.WEEKENDS, "{weekdays}": When},
    weekdays=read_weekdays,
)
_end = Forms(
    {"[{month:day}]{day}": meanings.last_day, "{when:edge}": meanings.settled}, day=read_day, edge=_edge
)
_repeats = Forms(
    {
        "매일[매일|같이|마다]|날마다|맨날|일주일내내|모든요일": meanings.DAILY,
        "{part}마다": lambda part: replace(part, weekdays=meanings.DAILY.weekdays),
        "(매[주]|모든){days}[마다] | {days}마다": lambda days: days,
        "평일[날]|주중": meanings.WORKDAYS,
        "주말": meanings.WEEKENDS,
        "{weekdays}": meanings.several_days,
        "매주 !(말|{days})|주마다": When(every="week"),
        "매(월|달) !(요일)|달마다|다달이": When(every="month"),
        "매(년|해)|해마다": When(every="year"),
        "매시[간][마다] !(정각)|<{n} 시간마다": When(every="minute", gap=60),
        "매분[마다]": When(every="minute", gap=1),
        "격일[로]|하루걸러": When(every="day", gap=2),
        "격주[로|마다]": When(every="week", gap=2),
        "격월[로]": When(every="month", gap=2),
        f"<(월|달) [매]{_LENGTH}(마다|간격[으로]|에한번[씩]) | 매{{length}}": meanings.every,
        "{left_out:days}[은|는|을|를|만](빼고|제외하고|제외한|제외|말고는)": meanings.all_but,
        "{first:edge}((부터|에서|~){last:edge}[까지|사이] | (와|과){last:edge}사이)": meanings.window,
        "{last:end}까지[만] ?": meanings.until,
        f"[앞으로]{_LENGTH}(동안|간)": meanings.lasting,
    },
    **_lengths,
    n=read_count,
    part=_part_of_day,
    days=_days_of_week,
    weekdays=read_weekdays,
    edge=_edge,
    end=_end,
)
_zones = Forms(
    {
        f"({place})(시간|시각)[으로|기준[으로]]": When(zone=zone)
        for place, zone in {
            "한국|서울": "Asia/Seoul",
            "일본|도쿄": "Asia/Tokyo",
            "중국|베이징|북경|홍콩": "Asia/Shanghai",
            "영국|런던": "Europe/London",
            "프랑스|파리|독일|베를린": "Europe/Paris",
            "뉴욕|[미국]동부": "America/New_York",
            "la|엘에이|로스앤젤레스|[미국]서부|태평양": "America/Los_Angeles",
            "시드니": "Australia/Sydney",
        }.items()
    }
)
_periods = Forms(
    {
        "(앞으로|향후|다음|이번){length}[동안|간] | {length}(동안|간|치)": meanings.coming_days,
        "(앞으로|향후|다음)며칠[동안|간] | 며칠(동안|간) | 당분간": When(days_ahead=0, span=3),
        "주간|이번한주|주전체": When(days_ahead=0, span=7),
        "주말동안": meanings.weekend(),
        "오늘내일": When(days_ahead=0, span=2),
        "[오늘]남은(하루|시간)|[오늘]하루종일|오늘하루|이따[가]": When(days_ahead=0),
        "밤새|밤사이": replace(meanings.NIGHT, days_ahead=0),
    },
    length=read_length,
)
TIMES = Times(
    parts=(read_day, _part_of_day, _clock, _offsets, _repeats, _zones),
    shifts=_shifts,
    glue=Forms("[당일|날 !(씨|짜)|쯤][에[는|도|서]|은|는|의|인|[[으]로]부터[는]]"),
    joint=Forms("[에][와|과|하고|[이]랑|및|그리고]"),
    periods=_periods,
    length=read_length,
    bare_hour=Forms(
        {"{n} &([에|로|으로|요|이요]$)": lambda n: n},
        n=any_of(within(read_figures, 1, 24), within(read_native, 5, 12)),
    ),
)
HINTS = Forms(
    f"""
    음력|양력|윤달|{{figures}}(월|년|시)|(이번|다음|지난)(주|달|해)|내년|올해|그날|당일|전날|공휴일|휴일|연휴|영업일|근무일
    |(초|중|하)순|째주|요일|마다|매시|(몇|며)(분|시간|칠|주|달)|{_LENGTH}({_LATER}|{_EARLIER})|이따|나중에|잠시(후|뒤)
    |일출|일몰|해(뜰|질)|연초|월중|새해|명절|감사절|(어머니|아버지)의날|번째날|열(하루|이틀|사흘)|(달|년)반|사나흘|{{figures}}(-|/){{figures}}
    """,
    **_lengths,
    figures=read_figures,
)
