"""Where a column's values end, and whether they end as sharply as a cut would leave them."""

import numpy as np

from phistar.arrays import Floats

# A cut lies within this many mean spacings of the last value, 99% of the time.
SPACINGS = 5
FEWEST_VALUES = 30
_SMALLEST_WINDOW = 20
# As a fraction of the value: 0.01 mag, or three digits of a flux.
_COARSE_STEP = 4e-4
_STRAY_SPACINGS = 12


def roundest(start: float, reach: float) -> float:
    """Of the numbers with fewest digits from `start` to `start + reach`, the nearest to `start`."""
    if reach < 0:
        return 0.0 - roundest(-start, -reach)
    for decimals in range(-int(np.log10(abs(start) + reach or 1)) - 1, 330):
        scale = 10.0**decimals
        for step in (1, 0.5):
            # The allowance is for a value that was stored in single precision.
            allowance = 1e-7 * abs(start)
            number = round(
                float(np.ceil((start - allowance) * scale / step) * step / scale), decimals + 1
            )
            if number <= start + reach + allowance:
                return number + 0.0
    return start


def sharp_limit(values: Floats, *, upper: bool, is_sparse: bool = False) -> float | None:
    """The cut at the `upper` or lower end of `values`, or None if they thin out gradually.

    It is the roundest number that the data allow, so values that end at 17.7699 give 17.77. Rounded
    values give their last. A few strays beyond the cut are ignored. `is_sparse` is for an end that
    holds few values even if it is cut, as the bright end does; there, none counts as a stray.
    """
    sign = 1 if upper else -1
    ordered = _without_code(np.sort(sign * values[np.isfinite(values)])[::-1])
    if len(ordered) < FEWEST_VALUES or ordered[0] == ordered[-1]:
        return None
    window = max(_SMALLEST_WINDOW, 0 if is_sparse else int(np.sqrt(len(ordered))))
    window = min(window, len(ordered) // 4)
    spread, step = _unrounded(ordered, 3 * window)
    # The last values of a tail are 2 to 7 times as far apart as the next. At a cut they are as
    # close, within three errors.
    most_thinning = max(np.exp(3 * np.sqrt(1.5 / window)), 1.5)
    for strays in reversed(range(1 if is_sparse else len(ordered) // 50 + 1)):
        last, inner, innermost = spread[strays + np.array([0, window, 3 * window])]
        spacing = (last - inner) / window
        is_clear = not strays or (
            spread[strays - 1] - last > _STRAY_SPACINGS * spacing
            and np.count_nonzero(spread[:strays] < 2 * last - inner) <= window / 10
        )
        if is_clear and spacing < most_thinning * (inner - innermost) / (2 * window):
            # A last value such as 5.24 is a likely limit itself, so it gives way less readily.
            slack = SPACINGS * spacing / (2 if step > _COARSE_STEP * abs(last) else 1)
            return sign * roundest(ordered[strays], slack) + 0.0
    return None


def _without_code(descending: Floats) -> Floats:
    """Without a first value that is repeated and stands apart, as a code for no value does."""
    levels, counts = np.unique(descending, return_counts=True)
    is_code = (
        len(levels) > 10 and counts[-1] > 2 and levels[-1] - levels[-2] > levels[-2] - levels[-10]
    )
    return descending[counts[-1] :] if is_code else descending


def _unrounded(descending: Floats, count: int) -> tuple[Floats, float]:
    """The values with each tie spread over one step of the first `count`, and that step."""
    levels, first, counts = np.unique(-descending, return_index=True, return_counts=True)
    step = np.diff(levels[: max(np.searchsorted(first, count), 5)]).min()
    place = (np.arange(len(descending)) - np.repeat(first, counts) + 0.5) / np.repeat(
        counts, counts
    )
    return descending + step * (0.5 - place), float(step)


def commonest(values: Floats) -> float:
    """The middle of the narrowest range that holds a fifth of `values`: where their counts peak."""
    ordered = np.sort(values[np.isfinite(values)])
    count = len(ordered) // 5
    first = np.argmin(ordered[count:] - ordered[: len(ordered) - count])
    return float(ordered[first + count // 2])


def borders(values: Floats) -> Floats:
    """Bin edges midway between the distinct `values`, and half a gap beyond the first and last."""
    padded = np.pad(np.unique(values), 1, mode="reflect", reflect_type="odd")
    return np.asarray((padded[1:] + padded[:-1]) / 2)
