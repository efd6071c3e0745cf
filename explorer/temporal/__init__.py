"""Time and direction: when a log changed, who replaced whom, and which way things flow."""

from explorer.temporal.changes import Changes, find_changes
from explorer.temporal.comparison import Comparison, compare, compare_periods
from explorer.temporal.direction import flows, tie_flows, weight_each_way
from explorer.temporal.log import Log
from explorer.temporal.paths import directed_paths, directed_paths_among
from explorer.temporal.windows import (
    activity,
    activity_of,
    activity_strips,
    time_bins,
    window,
)

__all__ = [
    "Changes",
    "Comparison",
    "Log",
    "activity",
    "activity_of",
    "activity_strips",
    "compare",
    "compare_periods",
    "directed_paths",
    "directed_paths_among",
    "find_changes",
    "flows",
    "tie_flows",
    "time_bins",
    "weight_each_way",
    "window",
]
