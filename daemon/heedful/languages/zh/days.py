"""Chinese days: 后天, 下周三, 三月五号, 月底, 中秋节, 腊月初八."""

from functools import partial
from pathlib import Path

from heedful.languages.syllabic import meanings
from heedful.languages.syllabic.almanac import Almanac, unless_lunar
from heedful.languages.syllabic.forms import Forms, any_of, numbered, row_of, within
from heedful.languages.when import When
from heedful.languages.zh.numbers import numeral, read_digits, read_last, read_whole

_ALMANAC = Almanac(Path(__file__).parent)
_LUNAR = "(农历|阴历|旧历)[的]"
WEEK = "(周|星期|礼拜)"
_NUMBERED = "线|楼|房|门|厅|床|桌|车|电池|公路|火车|卧室"
_THIS = "(这[一][个]|本)"

_day_name = numbered("一|1 二|2 三|3 四|4 五|5 六|6 日|天!(气|天)|7")
# In 周一三点 the 三 is the hour, and in 每周一次 the 一 is "once".
_further_day = Forms({"{day} !(点|时|次|起|个|号|定|直|下!午|些)": lambda day: day}, day=_day_name)
read_weekday = Forms({f"{WEEK}{{day}} !(次|个)": lambda day: day}, day=_day_name)
_run = Forms(
    {
        "{first}": lambda first: (first,),
        f"{{first}}(到|至|~|-)({WEEK}{{last:first}}|{{last:further}})": meanings.through,
    },
    first=_day_name,
    further=_further_day,
)
_runs = row_of(
    _run,
    Forms(f"[和|跟|与|及|还有]([每]{WEEK} | &{{further}})", further=_further_day),
    most=7,
)
read_weekdays = Forms({f"{WEEK}{{runs}} !(次|个)": meanings.flat}, runs=_runs)
_which = Forms({_THIS: 0, "下[一][个]": 1, "下下[个]": 2, "下下下[个]": 3, "上[一][个]": -1, "上上[个]": -2})
_year = Forms(
    {"{digits}": lambda digits: int(digits) if len(digits) == 4 else None, "{whole}": lambda whole: whole},
    digits=read_digits,
    whole=read_whole,
)
_numbers = {
    "year": within(_year, 1901, 2199),
    "month": within(read_whole, 1, 12),
    "day": within(read_whole, 1, 31),
}
_nth = Forms({"第{n}": lambda n: n, "最后一": -1}, n=within(read_whole, 1, 4))

_near = Forms(
    {
        "今天|今日|今儿[个]|本日": When(days_ahead=0),
        "明天|明日|明儿[个]|第二天|次日|翌日": When(days_ahead=1),
        "后天": When(days_ahead=2),
        "大后天": When(days_ahead=3),
        "大大后天": When(days_ahead=4),
        "昨天|昨日|昨儿[个]": When(days_ahead=-1),
        "前天": When(days_ahead=-2),
        "大前天": When(days_ahead=-3),
        "{weekday}": When,
        "(接下来|即将到来|下一)[的][个]{weekday}": partial(When, not_today=True),
        f"{{weeks}}[{WEEK}[的]]{{weekdays}}": meanings.days_in_week,
        f"{{weeks}}{WEEK} !({{day_name}}!(次|个)|末|[的]{WEEK})": meanings.in_week,
        f"{{weeks}}[{WEEK}[的]]周末": meanings.weekend,
        f"{{weeks}}{WEEK}[的]今天": lambda weeks: When(days_ahead=7 * weeks),
        "{months_ahead:weeks}月": When,
        "{months_ahead:weeks}月[的]今天": partial(When, from_now=True),
        "{years_ahead}": When,
        "{years_ahead}[的]今天": lambda years_ahead: When(months_ahead=12 * years_ahead, from_now=True),
    },
    weekday=read_weekday,
    weekdays=read_weekdays,
    day_name=_day_name,
    weeks=_which,
    years_ahead=numbered("前年 去年 今年|本年 明年|来年 后年", -2),
)
_dates = Forms(
    {
        "{year}年": When,
        "{digits}年 &({month}月)": lambda digits: When(year=2000 + int(digits)) if len(digits) == 2 else None,
        "{month}月[份]": When,
        f"{{day}}(号|日) !({_NUMBERED}|[之|以](后!(天|半)|内)) | >月{{day}}(号|日)": When,
        # 八月十五 with no 号 is mostly the lunar date.
        "!(八月十五) {month}月{day:last}": When,
        "{year}(/|-){month}(/|-){day}[号|日]": meanings.date,
        "{month}/{day}(号|日|? !/) | {month}-{day}(号|日)": meanings.date,
        "({month}(/|-){day}|{day:late}(/|-){month})(/|-){year}": meanings.date,
        "{packed}[号|日] | {packed:dotted}(号|日|&(早上|上午|中午|下午|晚上))": lambda packed: packed,
        ">((个|本|这|下|上|每)月) {day:last}": When,
        ">月 (底|末|[的]最后一天) | 月(底|末)": When(day=-1),
        ">月 (初 !{numeral}|[的]第一天) | 月初": When(day=1),
        ">年 (底|末|[的]最后一天) | 年(底|末)": When(month=12, day=31),
        "{nth}个{weekday}": When,
    },
    **_numbers,
    last=within(read_last, 1, 31),
    late=within(read_whole, 13, 31),
    digits=read_digits,
    dotted=meanings.read_dotted,
    packed=meanings.read_packed_date,
    nth=_nth,
    weekday=read_weekday,
    numeral=numeral,
)
_lunar_month = Forms({"正": 1, "冬": 11, "腊": 12})
_lunar_day = Forms(
    {"初{n:first}": lambda n: n, "廿{n:first}": lambda n: 20 + n}, first=within(read_whole, 1, 10)
)
_holidays = Forms(
    {
        f"<闰 [{_LUNAR}][{{year}}年]({{month:named}}|{{month}})月{{day:lunar}}": _ALMANAC.lunar,
        f"{_LUNAR}[{{year}}年]{{month}}月{{day}}(号|日|!{{numeral}})": _ALMANAC.lunar,
        f"[{_LUNAR}][{{year}}年]{{month:named}}月{{day}}(号|日|!{{numeral}})": _ALMANAC.lunar,
        "大年{day:lunar}": partial(_ALMANAC.lunar, 1),
        "春节|农历新年": partial(_ALMANAC.lunar, 1, 1),
        "除夕[夜]|[大]年三十": _ALMANAC.new_years_eve,
        "元宵(节|&(那天|当天|早上|上午|下午|晚上))": partial(_ALMANAC.lunar, 1, 15),
        "端午[节]": partial(_ALMANAC.lunar, 5, 5),
        "七夕[节]": partial(_ALMANAC.lunar, 7, 7),
        "中元节": partial(_ALMANAC.lunar, 7, 15),
        "中秋[节]": partial(_ALMANAC.lunar, 8, 15),
        "重阳[节]": partial(_ALMANAC.lunar, 9, 9),
        "腊八(节|!(粥|蒜))": partial(_ALMANAC.lunar, 12, 8),
        "清明[节]": partial(_ALMANAC.named, "qingming"),
        "冬至": partial(_ALMANAC.named, "solstice"),
        "复活节": partial(_ALMANAC.named, "easter"),
        "元旦[节]": When(month=1, day=1),
        "情人节": When(month=2, day=14),
        "[三八]妇女节|三八节|女神节": When(month=3, day=8),
        "植树节": When(month=3, day=12),
        "愚人节": When(month=4, day=1),
        "[五一]劳动节|五一(节|? !{numeral})": When(month=5, day=1),
        "[五四]青年节": When(month=5, day=4),
        "母亲节": When(month=5, weekday=6, nth=2),
        "[六一]儿童节": When(month=6, day=1),
        "父亲节": When(month=6, weekday=6, nth=3),
        "建党节": When(month=7, day=1),
        "[八一]建军节": When(month=8, day=1),
        "教师节": When(month=9, day=10),
        "[十一]国庆[节]": When(month=10, day=1),
        "万圣节[前夜]": When(month=10, day=31),
        "双十一|双11|光棍节": When(month=11, day=11),
        "感恩节": When(month=11, weekday=3, nth=4),
        "双十二|双12": When(month=12, day=12),
        "平安夜|圣诞夜": When(month=12, day=24),
        "圣诞[节]": When(month=12, day=25),
        "跨年夜": When(month=12, day=31),
    },
    year=_numbers["year"],
    month=_numbers["month"],
    day=within(read_whole, 1, 30),
    named=_lunar_month,
    lunar=_lunar_day,
    numeral=numeral,
)
read_day = any_of(
    _near,
    _holidays,
    unless_lunar(_dates, Forms(f"{_LUNAR}|闰|[正|腊]月初{{numeral}}|(正|腊)月", numeral=numeral)),
)
