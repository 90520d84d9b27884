"""Side-by-side timing, and the Markdown tables that benchmarks print."""

import time
import tracemalloc
from itertools import chain


def race(contenders, *, repeats=3, clock=time.perf_counter):
    """The best time, in seconds, of each named function. They take turns, to share any drift."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(repeats):
        for name, run in contenders.items():
            start = clock()
            run()
            best[name] = min(best[name], clock() - start)
    return best


def peak_megabytes(run):
    """The most memory that one call holds at once, in NumPy's and Numba's arrays and in objects."""
    tracemalloc.start()
    try:
        run()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def print_table(header, rows):
    def cell(value):
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(cell, row)), "|", flush=True)
    print()
