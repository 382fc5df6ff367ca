"""The agent on the largest host: a decode on 32 chips, with jobs that have ended and jobs that keep ending."""

from __future__ import annotations

import statistics
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Iterator

from .figures import MEGABYTES, PERCENT, SECONDS, BenchError, Figure, expect
from .footprint import SCRAPE_SECONDS, SETTLING_SECONDS, shares_of_a_core
from .load import SETTLE_SECONDS, agent, load
from .processes import AS_PROMETHEUS, samples, total
from .rig import Rig, run

CHIPS = 32
KEYS = 500
JOB_ROWS = 100
MAX_SERIES = 20_000
SMALL_HEAP = {"TTCENSUS_JAVA_OPTS": "-Xmx256m"}


def _job(rig: Rig, segments: Path, name: str) -> None:
    run(rig.build("cc", "c/writer.c"), JOB_ROWS, 1, 0, env={"TTCENSUS_DIR": segments, "TTCENSUS_WORKLOAD": name})


@contextmanager
def _ending_each_second(rig: Rig, segments: Path) -> Iterator[list[str]]:
    """Yields the names of the jobs that have ended."""
    stop = threading.Event()
    ended: list[str] = []

    def keep_ending() -> None:
        began = time.monotonic()
        for number in count():
            if stop.wait(max(0, began + number - time.monotonic())):
                return
            _job(rig, segments, f"new-{number}")
            ended.append(f"new-{number}")

    thread = threading.Thread(target=keep_ending)
    thread.start()
    try:
        yield ended
    finally:
        stop.set()
        thread.join()


def _check_ended(scrape: bytes, jobs: int) -> None:
    expect("ended workloads", total(scrape, "ttcensus_ended_workloads"), jobs)
    if len(samples(scrape)) > MAX_SERIES:
        raise BenchError(f"a scrape has {len(samples(scrape))} series, which is over the cap")


def cpu(rig: Rig) -> list[Figure]:
    """The four agents run at once. Only the last has cards, so that their cost shows separately."""
    with ExitStack() as running:
        loads = [running.enter_context(load(rig, KEYS, CHIPS, cards, 500_000)) for cards in (0, 0, 0, CHIPS)]
        for each in loads[1:3]:
            for number in range(300):
                _job(rig, each.segments, f"old-{number}")
        servers = [running.enter_context(agent(rig, each.segments, each.root, SMALL_HEAP)) for each in loads]
        with _ending_each_second(rig, loads[2].segments) as ended:
            for _ in range(SETTLING_SECONDS // SCRAPE_SECONDS):
                shares_of_a_core(servers)
            rounds = [zip(shares_of_a_core(servers), shares_of_a_core(servers)) for _ in range(5)]
        resident = servers[2].process.resident_bytes()
        time.sleep(SETTLE_SECONDS)
        for each, server, jobs in zip(loads, servers, (0, 300, 300 + len(ended), 0)):
            _check_ended(server.get(), jobs)
            each.finish(server)
    alone, with_ended, churning, with_cards = zip(*([statistics.mean(pair) for pair in each] for each in rounds))
    what = "share of a core, 500 keys on 32 chips"
    return [
        Figure(what, PERCENT, alone, most=2),
        Figure(what + ", with 300 ended jobs", PERCENT, with_ended, most=3),
        Figure(what + ", and a job ending each second", PERCENT, churning, most=5),
        Figure(what + ", and a job ending each second", PERCENT, churning, "with no other job", alone),
        Figure(what + ", with 32 cards", PERCENT, with_cards),
        Figure("resident memory, 500 keys on 32 chips and a job ending each second", MEGABYTES, [resident]),
    ]


def ended_jobs(rig: Rig) -> list[Figure]:
    """Jobs run back to back, pausing only so that the probe does not prune a segment before it is read."""
    jobs = 10_000
    segments = rig.folder()
    with agent(rig, segments, None, SMALL_HEAP) as server:
        for number in range(jobs):
            _job(rig, segments, f"job-{number}")
            while number % 100 == 99 and len(list(segments.iterdir())) > 500:
                time.sleep(0.1)
        while any(segments.iterdir()):
            server.get("/-/healthy")
            time.sleep(0.1)
        time.sleep(SETTLE_SECONDS)
        _check_ended(server.get(headers=AS_PROMETHEUS), jobs)
        took = [server.scrapes_seconds(1) for _ in range(11)]
        server.get("/api/v1/census")
        resident = server.process.resident_bytes()
    what = "after 10,000 ended jobs, in a 256 MB heap"
    return [Figure("scrape " + what, SECONDS, took), Figure("resident memory " + what, MEGABYTES, [resident])]
