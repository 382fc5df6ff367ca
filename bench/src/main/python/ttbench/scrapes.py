"""How long a scrape takes, compared with node_exporter serving the same text from a file."""

from __future__ import annotations

import re

from .figures import MILLIS, Figure, expect, interleave, slope
from .load import agent, load
from .processes import samples, serving
from .rig import Rig

ROUNDS = 11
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


def _scrape(rig: Rig, series: int, scrapes: int, most: float) -> Figure:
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
            for each in (server, exporter):
                each.scrapes_seconds(2 * scrapes)

            def ours() -> float:
                return slope(server.scrapes_seconds, scrapes // 6, scrapes)

            def theirs() -> float:
                with server.process.stopped():
                    return slope(exporter.scrapes_seconds, scrapes // 6, scrapes)

            took = interleave(ROUNDS, [ours, theirs])
        busy.finish(server)
    return Figure(f"scrape of {series:,} series", MILLIS, took[0], "node_exporter's textfile", took[1], most)


def scrapes(rig: Rig) -> list[Figure]:
    return [_scrape(rig, 1000, 60, 0.8), _scrape(rig, 20_000, 6, 1)]
