"""The queries and clocks that the benchmarks of large libraries share."""

import subprocess
import sys
import time
from statistics import median

import psutil

# None of these was used to choose a weight or to profile.
QUERIES = ["heat exchanger", "touch screen", "catheter", "power amplifier", "gas turbine", "image sensor", "bearing"]
WIDE = ["optical", "fluid", "voltage"]  # each has just over 50,000 matches in a million
PATENTSYS = [sys.executable, "-m", "patentsys"]


def clock(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def each_warm(work, cases):
    for case in cases:
        work(case)
    return [median(clock(work, case) for _ in range(3)) for case in cases]


def warm(work, cases):
    return median(each_warm(work, cases))


def row(what, seconds, remark=""):
    print(f"| {what} | {seconds:.4f} | {remark} |", flush=True)


def run(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def watched(what, *command):
    """One long command, with the most memory that its processes held together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([*PATENTSYS, *map(str, command)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.1)
    assert process.returncode == 0
    row(what, time.perf_counter() - started, f"{peak / 1e9:.2f} GB")
