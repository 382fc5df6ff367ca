"""The agent's memory, processor time and start-up on an eight-card host. In a mesh every key runs on every chip."""

from __future__ import annotations

import statistics
import time
from contextlib import ExitStack
from typing import ContextManager

from .figures import MEGABYTES, PERCENT, SECONDS, Figure, expect, interleave
from .load import agent, load
from .processes import AS_PROMETHEUS, Server, samples
from .rig import Rig

KEYS = 200
CARDS = 8
SCRAPE_SECONDS = 15
SETTLING_SECONDS = 300
MAX_MEGABYTES = 180


def memory(rig: Rig) -> list[Figure]:
    def after_scrapes() -> float:
        with load(rig, KEYS, CARDS, CARDS, 100_000) as busy, agent(rig, busy.segments, busy.root) as server:
            server.scrapes_seconds(1000)
            resident = server.process.resident_bytes()
            busy.finish(server)
            return resident

    held = [after_scrapes() for _ in range(5)]
    return [Figure("resident memory after 1,000 scrapes, mesh", MEGABYTES, held, most=MAX_MEGABYTES)]


def first_scrape(starting: ContextManager[Server]) -> tuple[float, bytes]:
    """The seconds from starting a server to having its first scrape, and that scrape."""
    began = time.perf_counter()
    with starting as server:
        scrape = server.get()
        return time.perf_counter() - began, scrape


def start(rig: Rig) -> list[Figure]:
    with load(rig, KEYS, CARDS, CARDS, 1000) as busy:

        def mesh() -> float:
            took, scrape = first_scrape(agent(rig, busy.segments, busy.root))
            expect("rows in the first scrape", scrape.count(b"\nttcensus_descriptors_total{"), KEYS)
            busy.check_cards(scrape)
            return took

        def idle() -> float:
            took, scrape = first_scrape(agent(rig, rig.folder()))
            expect("live segments in the first scrape", samples(scrape).get("ttcensus_segments_live"), 0)
            return took

        at_boot, in_use = interleave(15, [idle, mesh])
    return [
        Figure("start to first scrape, idle host", SECONDS, at_boot, most=1),
        Figure("start to first scrape, mesh", SECONDS, in_use, most=1),
    ]


def shares_of_a_core(servers: list[Server]) -> list[float]:
    """The share of a core that each agent uses over one scrape and the wait for the next."""
    began = time.monotonic()
    before = [server.process.cpu_seconds() for server in servers]
    for server in servers:
        server.get(headers=AS_PROMETHEUS)
    time.sleep(began + SCRAPE_SECONDS - time.monotonic())
    elapsed = time.monotonic() - began
    return [(server.process.cpu_seconds() - used) / elapsed for server, used in zip(servers, before)]


def cpu(rig: Rig) -> list[Figure]:
    """The agents run at once. They have settled when the recent window has filled and the compiler is mostly done."""
    with ExitStack() as running:
        loads = [running.enter_context(load(rig, KEYS, CARDS, CARDS, per_second)) for per_second in (1_000_000, 10_000)]
        servers = [running.enter_context(agent(rig, each.segments, each.root)) for each in loads]
        settling = [shares_of_a_core(servers)[0] for _ in range(SETTLING_SECONDS // SCRAPE_SECONDS)]
        # A round is two scrapes, since the agent does more at every tenth second.
        rounds = [zip(shares_of_a_core(servers), shares_of_a_core(servers)) for _ in range(5)]
        resident = servers[0].process.resident_bytes()
        for each, server in zip(loads, servers):
            each.finish(server)
    fast, slow = zip(*([statistics.mean(pair) for pair in each] for each in rounds))
    what = "share of a core at 1,000,000 descriptors a second, mesh"
    return [
        Figure(what, PERCENT, fast, "at 10,000 a second", slow, 1.1),
        Figure(what + ", first five minutes", PERCENT, [statistics.mean(settling)]),
        Figure("resident memory with a full recent window, mesh", MEGABYTES, [resident], most=MAX_MEGABYTES),
    ]
