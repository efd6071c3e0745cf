"""How the times of a log are put into words."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core.arrays import FloatArray

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY
LEAST_RHYTHM = 0.15  # the mean of the times as directions on a 24-hour dial; 0 if they are even
SAMPLE = 10_000


class Clock(NamedTuple):
    calendar: bool  # times are seconds since 1970
    in_days: bool = False  # times are plain seconds, and are told as days since time 0

    @classmethod
    def of(cls, times: FloatArray, calendar: bool) -> "Clock":
        """Plain numbers are taken for seconds if they rise and fall every 86,400."""
        if calendar or len(times) < 2 or np.ptp(times) < 5 * DAY:
            return cls(calendar)
        sample = times[:: len(times) // SAMPLE + 1]
        rhythm = abs(np.exp(2j * np.pi * sample / DAY).mean())
        return cls(False, bool(rhythm > LEAST_RHYTHM + 2 / math.sqrt(len(sample))))

    @property
    def has_days(self) -> bool:
        return self.calendar or self.in_days

    def in_words(self, time: float, with_hour: bool = True) -> str:
        """A time as the page and the sentences give it.

        >>> Clock(True).in_words(90_000), Clock(False, True).in_words(90_000, with_hour=False)
        ('01:00 on 2 Jan 1970', 'day 1')
        """
        if not self.has_days:
            return f"time {time:.12g}"
        moment = pd.Timestamp(np.datetime64(math.floor(time), "s"))
        day = f"{moment.day} {moment:%b %Y}" if self.calendar else f"day {time // DAY:,.0f}"
        return f"{moment:%H:%M} on {day}" if with_hour else day
