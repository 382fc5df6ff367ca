"""The packaged agent, and a live process for it to watch."""

from __future__ import annotations

import json
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ContextManager, Iterator, Mapping

from .cards import cards
from .figures import expect
from .processes import Process, Server, samples, serving, started, total
from .rig import Rig, Word

# Two polls, since one may have begun already.
SETTLE_SECONDS = 2.5


def agent(
    rig: Rig,
    segments: Path,
    root: Path | None = None,
    env: Mapping[str, Word] | None = None,
    state: Path | None = None,
) -> ContextManager[Server]:
    """Starts an agent with no cards unless `root` has some. Its state is on disk, and empty unless `state` is given."""
    state = state or Path(tempfile.mkdtemp(dir=rig.disk))
    folders = ["--dir", str(segments), "--state-dir", str(state), "--root", str(root or rig.folder())]
    return serving([rig.ttcensus, "serve", "--listen", "127.0.0.1:0", *folders], env)


def only_family(rig: Rig, segments: Path) -> Any:
    """What an agent finds in the segments of one workload that has one family."""
    with agent(rig, segments) as server:
        [workload] = json.loads(server.get("/api/v1/census"))["workloads"]
    [family] = workload["families"]
    return family


@dataclass(frozen=True)
class Load:
    """A writer process that records every key on every chip, and the cards that it has open."""

    writer: Process
    segments: Path
    root: Path
    cards: int

    def check_cards(self, scrape: bytes) -> None:
        expect("cards that are up", total(scrape, "ttcensus_card_up"), self.cards)

    def finish(self, server: Server) -> None:
        """Ends the writer, and checks that the agent counted all its descriptors."""
        made = int(self.writer.ask("end"))
        time.sleep(SETTLE_SECONDS)
        scrape = server.get()
        expect(
            "descriptors in the scrape",
            sum(
                value
                for name, value in samples(scrape, "ttcensus_descriptors_total{").items()
                if 'workload="bench"' in name
            ),
            made,
        )
        self.check_cards(scrape)


@contextmanager
def load(rig: Rig, keys: int, chips: int, card_count: int, per_second: int) -> Iterator[Load]:
    segments, root = rig.folder(), rig.folder()
    env = {"TTCENSUS_DIR": str(segments), "TTCENSUS_WORKLOAD": "bench", "TTCENSUS_MAX_KEYS": str(max(keys, 4096))}
    with started([rig.build("cc", "c/writer.c"), keys, chips, per_second], env) as writer:
        expect("the writer's first line", writer.line(), "ready")
        with cards(root, card_count, writer.popen.pid):
            yield Load(writer, segments, root, card_count)
