"""What the ttnn adapter adds to a call, to a step and to a Galaxy's records, compared with no adapter."""

from __future__ import annotations

import json
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Iterator

from .figures import MICROS, PERCENT, Figure, expect, interleave, slope
from .load import agent
from .processes import PATIENCE_SECONDS, Process, started
from .rig import PROJECT, SOURCES, Rig, run

ROUNDS = 9
RECORDS_A_STEP, STEPS_A_SECOND = 32 * 1500, 50


@contextmanager
def _loops(rig: Rig, segments: Path, *words: str) -> Iterator[Process]:
    prefix = Path(run("bash", "-ec", 'cd "$0"; . scripts/tools.sh; real_ttnn', PROJECT).strip())
    env = {"TTCENSUS_DIR": segments, "PYTHONPATH": rig.sdk / "python", "TT_METAL_HOME": prefix / "libexec/tt-metalium"}
    with started([prefix / "bin/python", SOURCES / "python/ttnn_loops.py", *words], env) as process:
        while process.line() != "ready":
            pass
        yield process
        process.popen.communicate(timeout=PATIENCE_SECONDS)


def _seconds(process: Process, name: str, count: int) -> float:
    return float(process.ask(f"{name} {count}"))


def _added(hooked: Process, bare: Process, name: str, count: int) -> list[float]:
    measures = [partial(slope, partial(_seconds, each, name), count // 6, count) for each in (hooked, bare)]
    return [ours - theirs for ours, theirs in zip(*interleave(ROUNDS, measures))]


def _galaxy(rig: Rig) -> Figure:
    segments, warm_up, steps = rig.folder(), 5 * STEPS_A_SECOND, 40 * STEPS_A_SECOND
    with _loops(rig, segments, "realtime", "hooked") as hooked, _loops(rig, rig.folder(), "realtime") as bare:
        _seconds(hooked, "paced", warm_up)
        added = _seconds(hooked, "paced", steps) - _seconds(bare, "paced", warm_up) * steps / warm_up
    with agent(rig, segments) as server:
        [family] = json.loads(server.get("/api/v1/census"))["workloads"][0]["families"]
    expect("ops counted", family["ops"] + family["untimedOps"], (warm_up + steps) * RECORDS_A_STEP)
    expect("some steps were timed", family["ops"] >= 2 * RECORDS_A_STEP, True)
    what = "ttnn: records of 1,500 programs on 32 chips, 50 steps a second, share of the GIL"
    return Figure(what, PERCENT, [added * STEPS_A_SECOND / steps], most=2)


def ttnn(rig: Rig) -> list[Figure]:
    with _loops(rig, rig.folder(), "hooked") as hooked, _loops(rig, rig.folder()) as bare:
        added = partial(_added, hooked, bare)
        figures = [
            Figure("ttnn: added to an eager call", MICROS, added("eager", 30_000), most=4),
            Figure("ttnn: added to a call on host tensors", MICROS, added("host", 30_000), most=4),
            Figure("ttnn: added to a traced step", MICROS, added("steps", 3000), most=50),
        ]
    return [*figures, _galaxy(rig)]
