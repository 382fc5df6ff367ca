"""Figures as a Markdown table that also reads in a terminal."""

from __future__ import annotations

import math
import statistics
from typing import Sequence

from .figures import Figure

TITLES = ("what", "ttcensus", "compared with", "theirs", "ratio", "target")


def spread(values: Sequence[float], suffix: str, digits: int = 3) -> str:
    """The median to so many digits, with three decimals at most, and the quartiles."""
    median = statistics.median(values)
    decimals = 3 if abs(median) < 0.001 else min(3, max(0, digits - 1 - math.floor(math.log10(abs(median)))))
    if len(values) == 1:
        return f"{median:.{decimals}f}{suffix}"
    low, _, high = statistics.quantiles(values, n=4, method="inclusive")
    return f"{median:.{decimals}f}{suffix} ({low:.{decimals}f} to {high:.{decimals}f})"


def _cells(figure: Figure) -> Sequence[str]:
    unit = " " + figure.unit.name
    target = ""
    if figure.most is not None:
        target = f"≤ {figure.most:g}{'x' if figure.peer else unit}: {'met' if figure.holds() else 'MISSED'}"
    comparison = ("", "", "")
    if figure.peer:
        theirs = [value / figure.unit.size for value in figure.theirs]
        comparison = (figure.peer, spread(theirs, unit), spread(figure.ratios(), "x", 4))
    return (figure.what, spread(figure.values(), unit), *comparison, target)


def table(figures: Sequence[Figure]) -> str:
    rows = [TITLES, *map(_cells, figures)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
