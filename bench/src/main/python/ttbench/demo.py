"""Whether a decode is slower with the probe and an agent."""

from __future__ import annotations

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

from .figures import MILLIS, Figure, expect, interleave, slope
from .load import SETTLE_SECONDS, agent
from .processes import AS_PROMETHEUS, total
from .rig import PROJECT, Rig, run

# Started directly, since "ttcensus demo-decode" would start a JVM that competes with it for the processor.
DECODE = PROJECT / "native-bindings/target/classes/io/ttcensus/bindings/sdk/demo-decode"
ROUNDS = 15
FEW_TOKENS = 3
MANY_TOKENS = 63


def tokens(rig: Rig) -> list[Figure]:
    segments = rig.folder()
    answers: dict[int, str] = {}

    def seconds(disable: str, count: int) -> float:
        start = time.perf_counter()
        answer = run(DECODE, count, env={"TTCENSUS_DIR": segments, "TTCENSUS_DISABLE": disable})
        took = time.perf_counter() - start
        expect("the decode's checksum", answer, answers.setdefault(count, answer))
        return took

    with agent(rig, segments) as server, ThreadPoolExecutor(1) as scraper:

        def scrape_until(over: Event) -> None:
            while not over.is_set():
                server.get(headers=AS_PROMETHEUS)
                over.wait(1)

        def watched() -> float:
            over = Event()
            scraping = scraper.submit(scrape_until, over)
            try:
                return slope(partial(seconds, "0"), FEW_TOKENS, MANY_TOKENS)
            finally:
                over.set()
                scraping.result()

        def alone() -> float:
            with server.process.stopped():
                return slope(partial(seconds, "1"), FEW_TOKENS, MANY_TOKENS)

        ours, theirs = interleave(ROUNDS, [watched, alone])
        time.sleep(SETTLE_SECONDS)
        expect("tokens counted", total(server.get(), "ttcensus_tokens_total"), ROUNDS * (FEW_TOKENS + MANY_TOKENS))
    what = "demo-decode's time a token, with agent and a scrape each second"
    return [Figure(what, MILLIS, ours, "probe disabled, no agent", theirs, 1.01)]
