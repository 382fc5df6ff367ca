"""The agent on the largest host: a decode on 32 chips, with jobs that have ended and jobs that keep ending."""

from __future__ import annotations

import json
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Iterator

from .figures import MEGABYTES, PERCENT, SECONDS, BenchError, Figure, expect
from .footprint import SCRAPE_SECONDS, SETTLING_SECONDS, first_scrape, shares_of_a_core
from .load import SETTLE_SECONDS, agent, load
from .processes import AS_PROMETHEUS, Server, samples, started, total
from .rig import Rig, Word, run

CHIPS = 32
KEYS = 500
JOBS = 10_000
JOB_ROWS = 100
HOURS = 24
MAX_SERIES = 20_000
SMALL_HEAP = {"TTCENSUS_JAVA_OPTS": "-Xmx256m"}


def _job(rig: Rig, segments: Path, name: str) -> None:
    run(rig.build("cc", "c/writer.c"), JOB_ROWS, 1, 0, env={"TTCENSUS_DIR": segments, "TTCENSUS_WORKLOAD": name})


def _await_saved(server: Server, segments: Path, running: int = 0) -> None:
    while len(list(segments.glob("*.seg"))) > running:
        server.get("/-/healthy")
        time.sleep(0.1)


def end_jobs(rig: Rig, server: Server, segments: Path, numbers: range, running: int = 0) -> None:
    """Jobs run back to back, pausing only so that their segments do not fill the file system."""
    for number in numbers:
        _job(rig, segments, f"job-{number}")
        if number % 100 == 99:
            _await_saved(server, segments, 500)
            server.get("/-/healthy")
    _await_saved(server, segments, running)
    time.sleep(SETTLE_SECONDS)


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
        servers = [running.enter_context(agent(rig, each.segments, each.root, SMALL_HEAP)) for each in loads]
        for each, server in zip(loads[1:3], servers[1:3]):
            end_jobs(rig, server, each.segments, range(JOBS), 1)
        for server in servers:
            server.connection.close()  # it has been idle for longer than the agent allows, and opens again by itself
        with _ending_each_second(rig, loads[2].segments) as ended:
            for _ in range(SETTLING_SECONDS // SCRAPE_SECONDS):
                shares_of_a_core(servers)
            rounds = [zip(shares_of_a_core(servers), shares_of_a_core(servers)) for _ in range(5)]
        resident = servers[2].process.resident_bytes()
        time.sleep(SETTLE_SECONDS)
        for each, server, jobs in zip(loads, servers, (0, JOBS, JOBS + len(ended), 0)):
            _check_ended(server.get(), jobs)
            each.finish(server)
    alone, with_ended, churning, with_cards = zip(*([statistics.mean(pair) for pair in each] for each in rounds))
    what = "share of a core, 500 keys on 32 chips"
    return [
        Figure(what, PERCENT, alone, most=2),
        Figure(what + ", beside 10,000 ended jobs", PERCENT, with_ended, "with none", alone, 1.1),
        Figure(what + ", and a job ending each second", PERCENT, churning, most=4),
        Figure("share of a core, polling 32 cards", PERCENT, [a - b for a, b in zip(with_cards, alone)], most=1.5),
        Figure("resident memory, 500 keys on 32 chips and a job ending each second", MEGABYTES, [resident]),
    ]


def _live_heap_bytes(rig: Rig, server: Server) -> float:
    """After a scrape, so that the meters are in it. A histogram of the heap begins with a full collection."""
    server.get(headers=AS_PROMETHEUS)
    return float(run(rig.java.with_name("jcmd"), server.process.popen.pid, "GC.class_histogram").split()[-1])


def _answer_seconds(rig: Rig, *words: Word) -> tuple[float, Any]:
    """How long a command takes, and its JSON."""
    began = time.perf_counter()
    text = run(rig.ttcensus, *words, "--format", "json")
    return time.perf_counter() - began, json.loads(text)


def _history(rig: Rig, server: Server, segments: Path) -> list[Figure]:
    """The day is 24 runs of one workload, one after the other, which leave the entries that 24 hours would."""
    url = f"http://127.0.0.1:{server.connection.port}"
    lists = [_answer_seconds(rig, "history", url) for _ in range(5)]
    expect("entries in the history", len(lists[0][1]["entries"]), JOBS)
    made = 0
    for _ in range(HOURS):
        env: dict[str, Word] = {"TTCENSUS_DIR": segments, "TTCENSUS_WORKLOAD": "day"}
        with started([rig.build("cc", "c/writer.c"), KEYS, CHIPS, 500_000], env) as writer:
            writer.line()
            time.sleep(0.5)
            made += int(writer.ask("end"))
        _await_saved(server, segments)
    [entry, *_] = json.loads(server.get("/api/v1/history?workload=day"))["entries"]
    ones = [_answer_seconds(rig, "report", f"{url}/api/v1/history/{entry['id']}") for _ in range(5)]
    expect("steps in an entry's report", ones[0][1]["workloads"][0]["steps"], entry["steps"])
    days = [_answer_seconds(rig, "report", url, "--since", "1d", "--workload", "day") for _ in range(5)]
    expect("descriptors in the day", sum(family["ops"] for family in days[0][1]["workloads"][0]["families"]), made)
    small = [_answer_seconds(rig, "report", f"{url}/api/v1/history/1") for _ in range(5)]
    return [
        Figure("`history` of 10,000 entries", SECONDS, [took for took, _ in lists], most=1),
        Figure("`report` of one entry, 100 rows", SECONDS, [took for took, _ in small], most=1),
        Figure("`report` of one entry, 500 keys on 32 chips", SECONDS, [took for took, _ in ones], most=1),
        Figure("`report` of a day, 500 keys on 32 chips", SECONDS, [took for took, _ in days], most=4),
    ]


def ended_jobs(rig: Rig) -> list[Figure]:
    segments, state = rig.folder(), Path(tempfile.mkdtemp(dir=rig.disk))
    with agent(rig, segments, None, SMALL_HEAP, state) as server:
        end_jobs(rig, server, segments, range(100))
        early = _live_heap_bytes(rig, server)
        end_jobs(rig, server, segments, range(100, JOBS))
        late = _live_heap_bytes(rig, server)
        _check_ended(server.get(headers=AS_PROMETHEUS), JOBS)
        took = [server.scrapes_seconds(1) for _ in range(11)]
        server.get("/api/v1/census")
        resident = server.process.resident_bytes()
        history = _history(rig, server, segments)
    starts = [first_scrape(agent(rig, segments, None, SMALL_HEAP, state)) for _ in range(7)]
    _check_ended(starts[-1][1], JOBS + 1)
    what = "after 10,000 ended jobs, in a 256 MB heap"
    return [
        Figure("scrape " + what, SECONDS, took),
        Figure("resident memory " + what, MEGABYTES, [resident]),
        Figure("live heap after 10,000 ended jobs", MEGABYTES, [late], "after 100", [early], 1.2),
        Figure("start to first scrape, with that history", SECONDS, [seconds for seconds, _ in starts], most=1.3),
        *history,
    ]
