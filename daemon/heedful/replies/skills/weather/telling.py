"""Words the part of a forecast that was asked for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from heedful.languages import say
from heedful.languages.when import When
from heedful.replies import phrasing
from heedful.replies.skill import Context
from heedful.replies.skills.stretches import Stretch, day_name, stretches_of, whole_days
from heedful.replies.skills.weather.outlook import Outlook, Spell

_RAINY = (
    "drizzle",
    "light_rain",
    "showers",
    "rain",
    "heavy_rain",
    "freezing_rain",
    "sleet",
    "thunder",
    "hail",
)
_SNOWY = ("sleet", "snow_showers", "snow")
_LIKELY, _POSSIBLE = 55, 25  # percent
_STRONG_WIND = 40  # km/h
_FEELS_OTHERWISE = 3  # degrees Celsius
_HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Teller:
    context: Context
    outlook: Outlook
    now: datetime  # at the place
    units: str
    is_old: bool  # so what was measured then is not how it is now

    def tell(self, when: When | None) -> str:
        says, today = self.context.says, self.now.date()
        if says("sunrise") or says("sunset"):
            return self._sun(when)
        if when is None and says("which_day"):
            stretches = [whole_days(today, 7, self.now)]
        else:
            stretches = stretches_of(when or When(days_ahead=0), self.now)
        if not stretches:
            return say("schedule.no_such_date")
        if when is None and not says("which_day") and (present := self._present()):
            return present
        return phrasing.joined(*(self._about(stretch) for stretch in stretches))

    def _present(self) -> str:
        """Empty if the question is about the day, or the present is not known."""
        says, place = self.context.says, self._place()
        hours = (each for each in self.outlook.hours if each.at <= self.now < each.at + _HOUR)
        now = next(hours, None) if self.is_old else self.outlook.now
        if now is None or now.high is None or says("uv") or says("extremes"):
            return ""
        today = whole_days(self.now.date(), 1, self.now)
        if says("rain") or says("snow"):
            if now.sky not in (_SNOWY if says("snow") else _RAINY):
                return (
                    self._about(today)
                    if says("ahead")
                    else phrasing.joined(self._now(now), self._about(today))
                )
            later = (each for each in self.outlook.hours if each.at > self.now)
            dry = next((each for each in later if each.sky not in _RAINY + _SNOWY), None)
            ends = say("weather.ends", time=phrasing.moment(dry.at, self.now)) if dry else ""
            return phrasing.joined(say("weather.yes") * says("rain_gear"), self._now(now), ends)
        if says("ahead") and (says("wind") or says("humidity")):
            return ""
        if says("wind") and now.wind is not None:
            return say("weather.wind_now", place=place, speed=self._speed(now.wind))
        if says("humidity") and now.humidity is not None:
            return say("weather.humidity_now", place=place, percent=round(now.humidity))
        if says("temperature") and not says("ahead"):
            return self._now(now)
        return phrasing.joined(self._now(now), self._about(today, with_place=False))

    def _now(self, now: Spell) -> str:
        assert now.high is not None
        values = {"place": self._place(), "degrees": self._degrees(now.high)}
        text = (
            say("weather.now_with", sky=_sky(now.sky), **values) if now.sky else say("weather.now", **values)
        )
        if now.feels is not None and abs(now.feels - now.high) >= _FEELS_OTHERWISE:
            return phrasing.joined(text, say("weather.feels", degrees=self._degrees(now.feels)))
        return text

    def _about(self, stretch: Stretch, with_place: bool = True) -> str:
        says = self.context.says
        if stretch.end <= self.now:
            return say("weather.only_forecasts")
        days = [
            day
            for day in self.outlook.days
            if day.at.date() in stretch.days and day.at.date() >= self.now.date()
        ]
        start = max(stretch.start, self.now)
        hours = [each for each in self.outlook.hours if start < each.at + _HOUR and each.at < stretch.end]
        if not days:
            return say("weather.too_far", day=phrasing.month_and_day(self.outlook.days[-1].at))
        if not (hours or stretch.is_whole_days) or (len(days) < len(stretch.days) and stretch.is_whole_days):
            days = days if stretch.is_whole_days else days[:1]
            stretch = whole_days(days[0].at.date(), len(days), self.now)
        where = stretch.name + (self._place() if with_place else "")
        several = stretch.is_whole_days and len(days) > 1
        if says("rain") or says("snow"):
            return self._wet(where, days if several else hours or days, several, bool(hours))
        for topic, spells in (
            ("wind", days if several else hours or days),
            ("humidity", hours or days),
            ("uv", days),
        ):
            if says(topic):
                return self._measure(topic, where, spells)
        if several:
            lines = (self._summary(day_name(day.at.date(), self.now), [day], brief=True) for day in days)
            return phrasing.joined(say("weather.heading", place=self._place()) * bool(self._place()), *lines)
        if not stretch.is_whole_days:
            return self._summary(where, hours)
        day = days[0]
        if hours and day.at.date() == self.now.date():  # this morning's rain is no longer news
            chances = [each.chance for each in hours if each.chance is not None]
            day = day._replace(sky=_main_sky(hours), chance=max(chances, default=None))
        return self._summary(where, [day])

    def _summary(self, where: str, spells: Sequence[Spell], brief: bool = False) -> str:
        known = [value for each in spells for value in (each.high, each.low) if value is not None]
        if not known:
            return say("weather.unknown")
        low, high, sky = self._degrees(min(known)), self._degrees(max(known)), _main_sky(spells)
        key = "steady" if low == high else "range" if brief or len(spells) > 1 else "high_and_low"
        warmth = say(f"weather.{key}", low=low, high=high)
        weather = say("weather.sky_and_warmth", sky=_sky(sky), warmth=warmth) if sky else warmth
        text = phrasing.sentence(say("weather.summary_of", when=where, weather=weather))
        chance, wind = max(each.chance or 0 for each in spells), max(each.wind or 0 for each in spells)
        if chance >= _POSSIBLE and not brief:
            what = say("weather.snow" if sky in _SNOWY else "weather.rain")
            text = phrasing.joined(text, say("weather.chance", percent=round(chance), what=what))
        if wind >= _STRONG_WIND and not brief:
            text = phrasing.joined(text, say("weather.strong_wind", speed=self._speed(wind)))
        return text

    def _wet(self, where: str, spells: Sequence[Spell], several: bool, hourly: bool) -> str:
        snow = self.context.says("snow") and not self.context.says("rain")
        if not snow and not any(_chance(each, False) >= _POSSIBLE for each in spells):
            snow = any(_chance(each, True) >= _POSSIBLE for each in spells)  # a dry "no" would mislead
        what, chance = (
            say("weather.snow" if snow else "weather.rain"),
            max(_chance(each, snow) for each in spells),
        )
        level = "likely" if chance >= _LIKELY else "possible" if chance >= _POSSIBLE else "unlikely"
        wet = [
            each for each in spells if _chance(each, snow) >= (_LIKELY if level == "likely" else _POSSIBLE)
        ]
        if several and wet:
            where = phrasing.listing([day_name(each.at.date(), self.now) for each in wet]) + self._place()
        elif wet and hourly and wet[0] is not spells[0]:
            where = say("weather.from", when=where, time=phrasing.clock_time(wet[0].at))
        texts = [say(f"weather.gear_{level}") * self.context.says("rain_gear")]
        texts.append(phrasing.sentence(say(f"weather.{level}", what=what, when=where)))
        if wet and not several and any(each.chance == chance for each in wet):
            texts.append(say("weather.percent", percent=round(chance)))
        return phrasing.joined(*texts)

    def _measure(self, topic: str, where: str, spells: Sequence[Spell]) -> str:
        values = [value for each in spells if (value := getattr(each, topic)) is not None]
        if not values:
            return say("weather.unknown")
        top, mean = max(values), round(sum(values) / len(values))
        amount = {"wind": self._speed(top), "humidity": mean, "uv": round(top)}[topic]
        return phrasing.sentence(say(f"weather.{topic}", when=where, amount=amount))

    def _sun(self, when: When | None) -> str:
        named = stretches_of(when, self.now) if when and when.names_day else []
        wanted = named[0].days[0] if named else None
        lines = []
        for name in filter(self.context.says, ("sunrise", "sunset")):
            times = [datetime.fromisoformat(at) for day in self.outlook.days if (at := getattr(day, name))]
            at = next((at for at in times if (at.date() == wanted if wanted else at > self.now)), None)
            day = next((day for day in self.outlook.days if at and day.at.date() == at.date()), None)
            if at is None or (day and day.sunrise[11:] == day.sunset[11:]):  # a polar day or night
                return say("weather.unknown")
            key = f"weather.{name}" + "_was" * (at < self.now)
            lines.append(say(key, time=phrasing.moment(at, self.now), place=self._place()))
        return phrasing.joined(*lines)

    def _place(self) -> str:
        return say("weather.in_town", town=self.outlook.town) if self.outlook.town else ""

    def _degrees(self, celsius: float) -> str:
        degrees = round(celsius * 1.8 + 32 if self.units == "us" else celsius)
        return say("weather.below_zero", degrees=-degrees) if degrees < 0 else str(degrees)

    def _speed(self, km_an_hour: float) -> str:
        if self.units == "metric":
            return say("weather.km_an_hour", count=round(km_an_hour))
        return say("weather.miles_an_hour", count=round(km_an_hour / 1.609344))


def _sky(sky: str) -> str:
    return say(f"weather.sky_{sky}")


def _main_sky(spells: Sequence[Spell]) -> str:
    """Any rain or snow matters more than the hours without."""
    skies = [each.sky for each in spells if each.sky]
    wet = [sky for sky in skies if sky in _RAINY + _SNOWY]
    return next((sky for sky, _ in Counter(wet or skies).most_common(1)), "")


def _chance(spell: Spell, snow: bool) -> float:
    """A source gives one chance for all that falls, or none, so the sky must tell which it is."""
    is_named = spell.sky in (_SNOWY if snow else _RAINY)
    if not is_named and (snow or spell.sky in _SNOWY):
        return 0
    if spell.chance is None:
        return _LIKELY if is_named else _POSSIBLE * ((spell.fall or 0) >= 0.2)
    return max(spell.chance, _POSSIBLE * is_named)
