"""What one empty bracket costs in C, Java and Python, and what time the probe records for it."""

from __future__ import annotations

import json
import re
from collections import Counter
from functools import partial
from pathlib import Path

from . import lttng
from .figures import BYTES, NANOS, Figure, expect, interleave, slope
from .load import only_family
from .processes import Process, started
from .rig import SOURCES, SYSTEM_PYTHON, Rig, run

ROUNDS = 21


class _Loops:
    """A program that runs named loops on request."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self.made: Counter[str] = Counter()

    def seconds(self, name: str, count: int) -> float:
        self.made[name] += count
        return float(self._process.ask(f"{name} {count}"))

    def each(self, count: int, *names: str) -> dict[str, list[float]]:
        measures = [partial(slope, partial(self.seconds, name), count // 6, count) for name in names]
        return dict(zip(names, interleave(ROUNDS, measures)))

    def check_peer(self) -> None:
        expect("the peer's samples", self.seconds("observed", 0), self.made["cached"] + self.made["by-labels"])


def _bias(rig: Rig, language: str, segments: Path, made: int) -> Figure:
    """Also checks that the probe counted every bracket, in the histogram too."""
    family = only_family(rig, segments)
    expect("brackets counted", family["ops"], made)
    expect("brackets in the histogram", sum(bucket["count"] for bucket in family["buckets"]), made)
    return Figure(f"bias: time recorded for an empty {language} bracket", NANOS, [family["seconds"] / made])


def in_c(rig: Rig) -> list[Figure]:
    program = rig.build("c++", "cpp/loops.cpp", "prometheus-cpp-core", "lttng-ust")
    segments = rig.folder()
    segments.chmod(0o1777)
    with lttng.session(rig) as tracing, started(
        [*tracing.prefix, program], {**tracing.env, "TTCENSUS_DIR": segments}
    ) as process:
        loops = _Loops(process)
        loops.seconds("lttng", 1000)
        expect("LTTng's events", tracing.events(), 2000)
        ours = ("bracket", "by-name", "two-threads")
        took = loops.each(300_000, *ours, "clocks", "two-threads-clocks", "cached", "by-labels", "lttng")
        loops.check_peer()
    bias = _bias(rig, "C", segments, sum(loops.made[name] for name in ours) + loops.made["two-threads"])
    bracket = partial(Figure, "C bracket", NANOS, took["bracket"])
    return [
        bracket("prometheus-cpp, cached child", took["cached"], 0.65),
        bracket("two LTTng-UST tracepoints", took["lttng"], 0.3),
        Figure("C bracket, key by name", NANOS, took["by-name"], "prometheus-cpp by labels", took["by-labels"], 0.25),
        Figure("two threads on one key", NANOS, took["two-threads"], "one thread", took["bracket"], 1.1),
        Figure(
            "control: clock calls on two threads",
            NANOS,
            took["two-threads-clocks"],
            "one thread",
            took["clocks"],
            is_control=True,
        ),
        bias,
    ]


def in_java(rig: Rig) -> list[Figure]:
    segments, results = rig.folder(), rig.disk / "jmh.json"
    made: list[int] = []

    def seconds_and_bytes(method: str) -> tuple[float, float]:
        options = ("-foe", "true", "-prof", "gc", "-rf", "json", "-rff", results)
        said = run(*rig.jvm("org.openjdk.jmh.Main"), f"Brackets.{method}", *options, env={"TTCENSUS_DIR": segments})
        made.extend(map(int, re.findall(r"probed (\d+)", said)))
        runs = {int(each["params"]["count"]): each for each in json.loads(results.read_text())}
        return (
            slope(lambda count: float(runs[count]["primaryMetric"]["score"]), *sorted(runs)),
            slope(lambda count: float(runs[count]["secondaryMetrics"]["gc.alloc.rate.norm"]["score"]), *sorted(runs)),
        )

    ours, theirs = interleave(5, [partial(seconds_and_bytes, "probe"), partial(seconds_and_bytes, "micrometer")])
    bias = _bias(rig, "Java", segments, sum(made))
    peer = "Micrometer `Timer` with a histogram"
    return [
        Figure("Java bracket", NANOS, [each[0] for each in ours], peer, [each[0] for each in theirs], 1),
        # One object would be 16 bytes. JMH itself allocates about a hundredth of one byte for each bracket.
        Figure("Java bracket, allocation", BYTES, [each[1] for each in ours], most=0.1),
        bias,
    ]


def in_python(rig: Rig) -> list[Figure]:
    segments = rig.folder()
    env = {"TTCENSUS_DIR": segments, "PYTHONPATH": rig.sdk / "python"}
    with started([SYSTEM_PYTHON, SOURCES / "python/loops.py"], env) as process:
        loops = _Loops(process)
        took = loops.each(60_000, "bracket", "cached")
        loops.check_peer()
    bias = _bias(rig, "Python", segments, loops.made["bracket"])
    peer = "`prometheus_client`'s `Histogram.time()`"
    return [Figure("Python bracket", NANOS, took["bracket"], peer, took["cached"], 1), bias]


def in_pn_tt(rig: Rig) -> list[Figure]:
    segments = rig.folder()
    bare = rig.build("cc", "c/pn_tt_loops.c", also="c/pn_tt_runtime.c")
    linked = rig.build("cc", "c/pn_tt_loops.c", "ttcensus-pn-tt", also="c/pn_tt_runtime.c")
    with started([linked], {"TTCENSUS_DIR": segments}) as ours, started([bare]) as theirs:
        loops = _Loops(ours)
        took, without = loops.each(300_000, "1", "2"), _Loops(theirs).each(300_000, "1", "2")
    expect("descriptors counted", only_family(rig, segments)["ops"], sum(loops.made.values()))
    added = {cores: [one - other for one, other in zip(took[cores], without[cores])] for cores in took}
    return [
        Figure("`pn_tt`: added to a descriptor", NANOS, added["1"], most=200),
        Figure("`pn_tt`: added to a descriptor that is split over two cores", NANOS, added["2"], most=200),
    ]
