"""`python -m training.almanac` writes the Chinese and Korean tables of lunar months and movable days.

It needs the packages `borax`, `korean_lunar_calendar` and `holidays` (all MIT). The first two give the
months, and the third checks them. The Korean package ends with 2050, so the last lunar year is 2049.
"""

import gzip
from datetime import date, timedelta
from pathlib import Path

import holidays
from borax.calendars.festivals2 import TermFestival
from borax.calendars.lunardate import LunarDate
from dateutil.easter import easter
from korean_lunar_calendar import KoreanLunarCalendar

PACKS = Path(__file__).parents[2] / "daemon/heedful/languages"
YEARS = range(2015, 2050)


def chinese_month(year, month):
    first = LunarDate(year, month, 1).to_solar_date()
    return first, 30 if LunarDate.from_solar(first + timedelta(29)).day == 30 else 29


def korean_month(year, month):
    calendar = KoreanLunarCalendar()
    size = 30 if calendar.setLunarDate(year, month, 30, False) else 29
    calendar.setLunarDate(year, month, 1, False)
    return date.fromisoformat(calendar.SolarIsoFormat()), size


def check(country, lunar_month, festivals):
    known = holidays.country_holidays(country, years=YEARS, observed=False, language="en_US")
    for name, (month, day) in festivals.items():
        for year in YEARS:
            ours = lunar_month(year, month)[0] + timedelta(day - 1)
            if not any(each.startswith(name) and "preceding" not in each for each in known.get_list(ours)):
                raise SystemExit(f"{country}: the packages disagree about {name} in {year}")


def write(code, lunar_month, **named):
    rows = {
        f"month {month}": ["{}/{}".format(*lunar_month(year, month)) for year in YEARS]
        for month in range(1, 13)
    }
    rows |= {name: [str(day_in(year)) for year in YEARS] for name, day_in in named.items()}
    text = "".join(f"{name}\t{' '.join(days)}\n" for name, days in rows.items())
    (PACKS / code / "almanac.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


check("CN", chinese_month, {"Chinese New Year": (1, 1), "Dragon Boat": (5, 5), "Mid-Autumn": (8, 15)})
check("KR", korean_month, {"Korean New Year": (1, 1), "Buddha": (4, 8), "Chuseok": (8, 15)})
write("zh", chinese_month, easter=easter, qingming=TermFestival("清明").at, solstice=TermFestival("冬至").at)
write("ko", korean_month, easter=easter)
