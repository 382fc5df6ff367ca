"""What recording steps costs: time in a bracket and at a step's end, and space in the segment."""

from __future__ import annotations

from functools import partial

from .figures import MEGABYTES, MICROS, NANOS, BenchError, Figure, expect, interleave
from .load import agent
from .processes import started, total
from .rig import Rig

ROUNDS = 41
OPS = 1500
STEPS = 20
STALLS = 4
MAX_MEGABYTES = (16 << 20) / 1e6


def _segment_bytes(rig: Rig, kind: str) -> list[float]:
    """All the memory that the segment takes, with its rows."""
    segments = rig.folder()
    with started([rig.build("cc", "c/steps.c")], {"TTCENSUS_DIR": segments}) as process:
        process.ask(f"{kind} 100")
        [segment] = segments.iterdir()
        return [segment.stat().st_blocks * 512]


def steps(rig: Rig) -> list[Figure]:
    segments = rig.folder()
    with started([rig.build("cc", "c/steps.c")], {"TTCENSUS_DIR": segments}) as process:

        def each(kind: str, count: int, parts: int = 1) -> float:
            return float(process.ask(f"{kind} {count}")) / count / parts

        each("usual", STEPS)
        stepped, clocks, usual, marked, slow = interleave(
            ROUNDS,
            [
                partial(each, "stepped", STEPS, OPS),
                partial(each, "clocks", STEPS, OPS),
                partial(each, "usual", STEPS),
                partial(each, "marked", STEPS),
                partial(each, "slow", STALLS),
            ],
        )
    # In a process of its own, where such steps are the usual ones.
    with started([rig.build("cc", "c/steps.c")], {"TTCENSUS_DIR": rig.folder()}) as process:
        each("paced", 2 * STEPS)
        paced = [each("paced", STALLS) for _ in range(ROUNDS)]
    with agent(rig, segments) as server:
        scrape = server.get()
    made = STEPS + ROUNDS * (3 * STEPS + 5 * STALLS)
    expect("brackets counted", total(scrape, "ttcensus_descriptors_total"), made * OPS + ROUNDS * STALLS)
    slow_steps = total(scrape, "ttcensus_slow_steps_total")
    # The machine's own stalls raise the slow-step threshold for the steps after them.
    if slow_steps < 0.9 * ROUNDS * STALLS:
        raise BenchError(f"only {slow_steps:g} of {ROUNDS * STALLS} stalls made a slow step: the machine is too busy")
    return [
        Figure("C bracket, with every step recorded", NANOS, stepped, "two `clock_gettime` calls", clocks, 0.95),
        Figure("ending a step of 1,500 ops", MICROS, usual, most=25),
        Figure("ending a step of 1,500 ops and reading its CPU wait", MICROS, paced, most=25),
        Figure("ending a marked step of 1,500 ops", MICROS, marked, most=25),
        Figure("ending a slow step of 1,500 ops", MICROS, slow, most=25),
        Figure("a segment with steps of 1,500 ops", MEGABYTES, _segment_bytes(rig, "usual")),
        Figure(
            "a segment with steps of 32 chips x 1,500 ops", MEGABYTES, _segment_bytes(rig, "mesh"), most=MAX_MEGABYTES
        ),
    ]
