"""How long a scrape takes, compared with node_exporter serving the same text from a file."""

from __future__ import annotations

import re
import time

from .figures import MILLIS, Figure, expect, interleave
from .load import agent, load
from .processes import Server, samples, serving, total
from .rig import Rig

ROUNDS = 21
WARM_UP_SECONDS = 60
# A little longer than the agent's poll interval.
PAUSE_SECONDS = 1.1
PER_SECOND = 100_000
SERIES_OF_A_KEY = 2
UNCAPPED = {"TTCENSUS_MAX_SERIES": 100_000}


def _keys_for(rig: Rig, series: int) -> int:
    """Families, cards and the agent itself have series too. A trial scrape counts them."""
    guess = series // SERIES_OF_A_KEY
    with load(rig, guess, 1, 1, PER_SECOND) as trial, agent(rig, trial.segments, trial.root, UNCAPPED) as server:
        return guess - (len(samples(server.get())) - series) // SERIES_OF_A_KEY


def _values(scrape: bytes) -> list[tuple[str, float]]:
    """Compared by metric, since the two servers order labels and write bucket bounds differently."""
    return sorted((re.split("{", series)[0], value) for series, value in samples(scrape, "ttcensus_").items())


def _after_a_pause(server: Server) -> tuple[float, bytes]:
    """The agent has new counts by then, so it cannot use the answers of the last scrape."""
    time.sleep(PAUSE_SECONDS)
    began = time.perf_counter()
    scrape = server.get()
    return time.perf_counter() - began, scrape


def _scrape(rig: Rig, series: int) -> Figure:
    folder = rig.folder()
    only_textfile = ["--collector.disable-defaults", "--web.disable-exporter-metrics", "--collector.textfile"]
    peer = ["prometheus-node-exporter", "--web.listen-address=127.0.0.1:0", f"--collector.textfile.directory={folder}"]
    keys = _keys_for(rig, series)
    with load(rig, keys, 1, 1, PER_SECOND) as busy, agent(rig, busy.segments, busy.root, UNCAPPED) as server:
        text = server.get()
        expect("the series served, to within 1%", round(len(samples(text)) / series, 2), 1)
        (folder / "ttcensus.prom").write_bytes(text)
        with serving(peer + only_textfile) as exporter:
            expect("node_exporter serves the same", _values(exporter.get()) == _values(text), True)
            until = time.monotonic() + WARM_UP_SECONDS
            while time.monotonic() < until:
                server.get()
                # Its answers are never cached, so their code gets compiled as it does over hours of scrapes.
                server.get("/api/v1/history/running")
            exporter.scrapes_seconds(10)
            counts: list[float] = []

            def ours() -> float:
                seconds, scrape = _after_a_pause(server)
                counts.append(total(scrape, "ttcensus_descriptors_total"))
                return seconds

            def theirs() -> float:
                with server.process.stopped():
                    return _after_a_pause(exporter)[0]

            took = interleave(ROUNDS, [ours, theirs])
            expect("scrapes whose counts had changed", len(set(counts)), ROUNDS)
        busy.finish(server)
    return Figure(f"scrape of {series:,} series", MILLIS, took[0], "node_exporter's textfile", took[1], 0.5)


def scrapes(rig: Rig) -> list[Figure]:
    return [_scrape(rig, 1000), _scrape(rig, 20_000)]
