"""Chinese times of day, offsets and repeats: 差十分八点, 十分钟后, 每周一三五."""

from dataclasses import replace
from functools import partial

from heedful.languages.syllabic import meanings
from heedful.languages.syllabic.forms import Forms, Read, within
from heedful.languages.syllabic.times import Times
from heedful.languages.when import When
from heedful.languages.zh.days import WEEK, read_day, read_weekday, read_weekdays
from heedful.languages.zh.durations import read_length, read_months
from heedful.languages.zh.numbers import numeral, read_last, read_whole

_LENGTH = "({length}|{months})"
_LATER = "[之|以|过]后"
_EARLIER = "[之|以]前"
_TO = "(到|至|~|-)"
_lengths: dict[str, Read] = {"length": read_length, "months": read_months}
_hour = within(read_whole, 0, 24)

_part_of_day = Forms(
    {
        "早上|早晨|上午|清晨|[一]大早|[一]清早|一早|早间|早 &{hour} !(一点)": meanings.MORNING,
        "凌晨|黎明|(am|a m) ??": When(period="am"),
        "(pm|p m) ??": When(period="pm"),
        "中午|正午|晌午|午间": meanings.MIDDAY,
        "白天": meanings.DAYTIME,
        "下午|午后": meanings.AFTERNOON,
        "傍晚|黄昏": meanings.EVENING,
        "晚上|晚间|夜晚|晚 &{hour} !(一点)": meanings.NIGHT,
        "夜里|夜间|深夜|[后]半夜|午夜 &{hour}": meanings.DEAD_OF_NIGHT,
        "午夜 !{hour}": meanings.MIDNIGHT,
        "今(早[上]|晨)": replace(meanings.MORNING, days_ahead=0),
        "明(早[上]|晨)": replace(meanings.MORNING, days_ahead=1),
        "今(晚[上]|夜)": replace(meanings.NIGHT, days_ahead=0),
        "明(晚[上]|夜)": replace(meanings.NIGHT, days_ahead=1),
        "昨(晚[上]|夜)": replace(meanings.NIGHT, days_ahead=-1),
    },
    hour=Forms("{n}(点|时) | {figures}", n=_hour, figures=meanings.read_figures),
)
_minute = Forms(
    {
        "[零|过]{n}分[钟] !(之{n})": lambda n: n,
        "{n:tens} | (零|过){n:last}": lambda n: n,
        "&(00|01|02|03|04|05|06|07|08|09) {n:last}": lambda n: n,
        "半[钟] !([个]小时)": 30,
        "[过]{n:quarters}刻[钟]": lambda n: 15 * n,
    },
    n=read_whole,
    tens=within(read_last, 10, 59),
    last=within(read_last, 0, 59),
    quarters=within(read_whole, 1, 3),
)
_short = Forms({"{n}[分[钟]]": lambda n: n, "一刻[钟]": 15}, n=read_whole)
_bare_clock = Forms(
    {
        "{hour}(点|时){minute}[{second:n}秒]": meanings.clock,
        # 一点 is also "a little".
        "(!(一点) | &(一点(钟|整|[的]闹|叫|喊|提醒|的时候|左右)) | >(在|到|成|为|是|定|设) | ??)"
        " {hour}(点[钟]|时 !(间|候|区|代)) !({n}(分|刻)|差{n})": meanings.clock,
        "{hour}点差{minute:short} | 差{minute:short}[到]{hour}点[钟]": meanings.before_the_hour,
        "{hour} &(am|pm|a m|p m)": meanings.clock,
        "{figures}[分]": lambda figures: figures,
    },
    hour=_hour,
    minute=_minute,
    short=_short,
    n=read_whole,
    figures=meanings.read_figures,
)
_clock = Forms(
    {
        "[(大约|大概|差不多)[在]]{time}[整 !(理|个)|左右|前后|准时]": meanings.in_part,
        "(大约|大概|差不多)[在]{part}{time}[左右]": meanings.in_part,
    },
    time=_bare_clock,
    part=_part_of_day,
)
_edge = Forms({"[{part}]{time}": meanings.in_part, "中午": meanings.NOON}, part=_part_of_day, time=_clock)
_bare_edge = Forms(
    {"[{part}]{hour}": lambda hour, part=None: meanings.in_part(When(hour=hour, minute=0), part)},
    part=_part_of_day,
    hour=within(read_whole, 1, 12),
)
_offsets = Forms(
    {
        f"[[从]现在(起|开始)[的]][大约|大概]({_LENGTH}|{{months}}[零]{{length}})[左右]"
        f"({_LATER}[[的]今天]|[之|以]内 ?)"
        f" | ([再]过|[从]现在(起|开始)[的] ?){_LENGTH}[{_LATER}]": partial(meanings.from_now, 1),
        f"{_LENGTH}{_EARLIER}": partial(meanings.from_now, -1),
        f"半个月{_LATER}": When(days_ahead=15, from_now=True),
        f"{{length}}{_LATER}[的]{{weekday}}": meanings.weeks_on,
    },
    **_lengths,
    weekday=read_weekday,
)
_shifts = Forms(
    {
        f"({_EARLIER}|提前)[的]{_LENGTH} | {_LENGTH}{_EARLIER}": partial(meanings.shift, -1),
        f"({_LATER}|往后)[的]{_LENGTH} | {_LENGTH}{_LATER} | >(起|开始){_LENGTH} ?": partial(
            meanings.shift, 1
        ),
        "这[个]时(候|间)|此时|同一时间": When(from_now=True),
        "前夕|前一晚": replace(meanings.NIGHT, shift_days=-1),
        f"[{_LATER}][的](第二天|次日)": When(shift_days=1),
    },
    **_lengths,
)
_days_of_week = Forms(
    {"工作日|平日|上班日|周内": meanings.WORKDAYS, "周末|双休日": meanings.WEEKENDS, "{weekdays}": When},
    weekdays=read_weekdays,
)
_end = Forms(
    {"[{month:day}]{day}": meanings.last_day, "{when:edge}": meanings.settled}, day=read_day, edge=_edge
)
_repeats = Forms(
    {
        "每[一](天|日)|天天": meanings.DAILY,
        "每晚|每[个]晚上|每夜": replace(meanings.NIGHT, weekdays=meanings.DAILY.weekdays),
        "每早|每[个](早上|早晨)": replace(meanings.MORNING, weekdays=meanings.DAILY.weekdays),
        f"每[逢|一][个][{WEEK}[的]]{{days}}": lambda days: days,
        "工作日 !(程|志)|平日|上班日": meanings.WORKDAYS,
        "周末|双休日": meanings.WEEKENDS,
        "{weekdays}": meanings.several_days,
        f"每[个]{WEEK} !({{day}}|末)": When(every="week"),
        "每[个]月": When(every="month"),
        "每年": When(every="year"),
        "每[隔][个](小时|钟头)": When(every="minute", gap=60),
        "每分钟": When(every="minute", gap=1),
        # 隔一天 has one day between, but 隔三天 is commonly every third.
        "每隔一天|每隔天|隔一天": When(every="day", gap=2),
        f"[每]隔[一][个]{WEEK} | 每双周": When(every="week", gap=2),
        "[每]隔[一][个]{weekdays}": partial(When, every="week", gap=2),
        "每隔[一]个月": When(every="month", gap=2),
        f"每(隔 !(一[个](天|月|{WEEK}))|过|){_LENGTH}": meanings.every,
        "除了{left_out:days} | 除[了]{left_out:days}[之|以]外 | {left_out:days}除外": meanings.all_but,
        f"[从]({{first:edge}}|{{first:bare}}){_TO}{{last:edge}}[之间]": meanings.window,
        "[一]直到{last:end}[为止] | 到{last:end}(为止|结束)": meanings.until,
        f"(连续|持续|一连|为期){_LENGTH}": meanings.lasting,
    },
    **_lengths,
    days=_days_of_week,
    day=Forms("(一|二|三|四|五|六|日|天|1|2|3|4|5|6) !(次|个)"),
    weekdays=read_weekdays,
    edge=_edge,
    bare=_bare_edge,
    end=_end,
)
_zones = Forms(
    {
        f"({place})时间": When(zone=zone)
        for place, zone in {
            "北京|中国|香港|台北": "Asia/Shanghai",
            "东京|日本": "Asia/Tokyo",
            "首尔|韩国": "Asia/Seoul",
            "伦敦|英国": "Europe/London",
            "巴黎|法国|柏林|德国": "Europe/Paris",
            "纽约|美东|美国东部": "America/New_York",
            "洛杉矶|旧金山|美西|太平洋": "America/Los_Angeles",
            "悉尼": "Australia/Sydney",
        }.items()
    }
)
_periods = Forms(
    {
        "(未来|接下来|今后|之后|往后|最近|这|近)[的][这]{length} | {length}[之|以]内": meanings.coming_days,
        "(未来|接下来|今后|之后|最近|这|近)[的][这]几天 | 最近": When(days_ahead=0, span=3),
        "今明两天": When(days_ahead=0, span=2),
        "明后[两]天": When(days_ahead=1, span=2),
        "这[一]整周 | (本|这)周剩(余|下)[的]时间": When(days_ahead=0, span=7),
        "今天剩(余|下)[的]时间 | 全天 | 待会[儿] | 等会[儿] | 一会[儿] | 稍后": When(days_ahead=0),
    },
    length=read_length,
)
TIMES = Times(
    parts=(read_day, _part_of_day, _clock, _offsets, _repeats, _zones),
    shifts=_shifts,
    glue=Forms("[那天|当天|这天|一次|的时候][起|开始][的|在|从|于]"),
    joint=Forms("[和|跟|与|及|以及|还有]"),
    periods=_periods,
    length=read_length,
    bare_hour=within(read_last, 1, 24),
)
HINTS = Forms(
    f"""
    农历|阴历|(正|腊)月|闰{{n}}月|[大年]初{{n}}|{{n}}月|{{n}}年|{{n}}点({{n}}|半|多)|每(隔|逢|次|个|{{n}})|提前|早晚|(前|后){{length}}
    |(这|本|下|上)[个](月|{WEEK})|(明|后|今)年|[月](上|中|下)旬|月中|年(初|中)|那天|当天|改天|隔天|节假日|假期|小年
    |(几|{{n}}多|{{n}}几)[个](秒|分钟|小时|天|月|{WEEK})|{_LENGTH}({_LATER}|{_EARLIER})|待会|等会|稍后|晚[一]点|过[一]会
    |日出|日落|天亮|天黑|立(春|夏|秋|冬)|(春|秋)分|夏至|同一天|(早|晚)些时候|{{n}}(-|/){{n}}|(早|午|晚)(饭|餐)(时间|的时候)
    """,
    **_lengths,
    n=numeral,
)
