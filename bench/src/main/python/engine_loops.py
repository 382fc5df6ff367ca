"""engine_loops.py USERS [followed] runs the steps of an otherwise empty engine. Each line of input is a count."""

from __future__ import annotations

import sys
import time
import types
from types import SimpleNamespace as Record
from typing import Any

USERS = int(sys.argv[1])
IDS = [f"cmpl-{user:032x}-0" for user in range(USERS)]
PLAN = Record(
    num_scheduled_tokens=dict.fromkeys(IDS, 1),
    total_num_scheduled_tokens=USERS,
    scheduled_new_reqs=[],
    scheduled_spec_decode_tokens={},
    finished_req_ids=set(),
)
OUTPUTS = {0: Record(outputs=[Record(request_id=each, new_token_ids=[7], finish_reason=None) for each in IDS])}


class Scheduler:
    def schedule(self) -> Record:
        return PLAN

    def update_from_output(self, *_: object) -> dict[int, Record]:
        return OUTPUTS

    def has_unfinished_requests(self) -> bool:
        return True


class EngineCore:
    def __init__(self) -> None:
        self.scheduler = Scheduler()

    def add_request(self, _request: Record) -> None:
        pass

    def step(self) -> object:
        return self.scheduler.update_from_output(self.scheduler.schedule(), None)


if "followed" in sys.argv:
    from ttcensus import _vllm
    from ttcensus._serving import link

    core: Any = types.ModuleType("vllm.v1.engine.core")
    core.EngineCore, sys.modules[core.__name__] = EngineCore, core
    _vllm.register()
    link.announce(name=b"bench")  # As a model does, whose steps have a benchmark of their own.

engine = EngineCore()
for name in IDS:
    engine.add_request(Record(request_id=name))
for line in sys.stdin:
    start = time.perf_counter()
    for _ in range(int(line)):
        engine.step()
    print(time.perf_counter() - start, flush=True)
