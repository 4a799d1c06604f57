"""Time rivals side by side, and report each result as a ratio with its goal."""

import json
import os
from pathlib import Path
from statistics import median
from time import perf_counter


def timed(work, times=1):
    start = perf_counter()
    for _ in range(times):
        work()
    return 1000 * (perf_counter() - start) / times


def medians(rivals, rounds):
    """Each rival returns one time. They take turns, so that noise falls on all alike."""
    times = [[rival() for rival in rivals] for _ in range(rounds + rounds // 5)]
    return [median(each) for each in zip(*times[rounds // 5 :], strict=True)]


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def report(work, value, against, baseline, at_most, unit="ms"):
    row = {"work": work, "value": value, "against": against, "baseline": baseline}
    print(json.dumps(row | {"at_most": at_most, "unit": unit}), flush=True)
