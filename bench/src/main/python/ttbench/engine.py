"""What following vLLM's engine adds to a step."""

from __future__ import annotations

import json
import sys
from functools import partial

from .figures import MICROS, Figure, expect, interleave, slope
from .load import agent
from .processes import Process, started
from .rig import SOURCES, Rig

ROUNDS, STEPS = 9, 3000


def _seconds(process: Process, count: int) -> float:
    return float(process.ask(str(count)))


def _added(rig: Rig, users: int, most: float) -> Figure:
    segments = rig.folder()
    command = [sys.executable, str(SOURCES / "python/engine_loops.py"), str(users)]
    env = {"TTCENSUS_DIR": segments, "PYTHONPATH": rig.sdk / "python"}
    with started([*command, "followed"], env) as followed, started(command, env) as bare:
        measures = [partial(slope, partial(_seconds, each), STEPS // 6, STEPS) for each in (followed, bare)]
        added = [ours - theirs for ours, theirs in zip(*interleave(ROUNDS, measures))]
    with agent(rig, segments) as server:
        [workload] = json.loads(server.get("/api/v1/census"))["workloads"]
    expect("waits counted", workload["interTokenLatency"]["count"], workload["deliveredTokens"] - users)
    return Figure(f"vLLM: following the engine, added to a step of {users} users", MICROS, added, most=most)


def engine(rig: Rig) -> list[Figure]:
    return [_added(rig, 32, most=30), _added(rig, 512, most=150)]
