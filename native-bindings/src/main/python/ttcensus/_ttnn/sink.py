"""Writes to a separate copy of the probe, so that the program's own host times never mix with on-card times."""

from __future__ import annotations

import functools
import time
from typing import Any, Callable, Iterable

from .._library import MAX_UINT32, Library, c_name
from .._naming import Role, Workload, workload_name
from .._serving import link
from .cards import Cards
from .source import Facts
from .work import Ending, Program

# The key that the probe returns when the workload has no space for more rows. Another workload may still have space.
_DROPPED = 1
BATCH_UNKNOWN = {"tokens": "batch_unknown"}
_STEPS_SEEN = {"steps": "seen"}
_ROLE_OF_FACT = {"tokens": Role.DECODE, "steps": Role.OTHER}


class Sink:
    """Any thread may use it. Samples go to the workload that their thread has selected."""

    def __init__(self, clock: str, facts: Facts, find_cards: Callable[[], Cards]) -> None:
        self.probe = Library()
        self.probe.load("libttcensus-realtime.so")
        self._clock = clock.encode()
        self._facts = {**facts._asdict(), "steps": "unseen"}
        self._stated: dict[bytes, Role] = {}
        # Only once a chip is in use, since the process has then opened its cards.
        self._cards = functools.lru_cache(maxsize=None)(find_cards)
        self._chips: set[int] = set()
        self._key = functools.lru_cache(maxsize=1 << 17)(self._find_key)
        link.announce(default_name=c_name(workload_name()), clock=self._clock)

    def select(self, role: Role) -> None:
        name = Workload(workload_name(), role).encode()
        self.probe.record_into(name, self._clock)
        if name not in self._stated:
            self._stated[name] = role
            for fact, value in self._facts.items():
                if _ROLE_OF_FACT.get(fact, role) is role:
                    self.probe.set_fact(c_name(fact), c_name(value))

    def state(self, facts: dict[str, str]) -> None:
        if not facts.items() <= self._facts.items():
            self._facts = {**self._facts, **facts}
            stated, self._stated = self._stated, {}
            for role in set(stated.values()):
                self.select(role)

    def add_chips(self, chips: Iterable[int]) -> None:
        self._chips.update(chips)
        self.state({"pci_addresses": self._cards().fact(sorted(self._chips))})

    def record(self, chip: int, program: Program, start: float, seconds: float) -> None:
        key = self._key_or_lose(chip, program, 1)
        if key is not None:
            self.probe.record_at(key, start, seconds, 0)

    def record_untimed(self, chip: int, program: Program, count: int) -> None:
        key = self._key_or_lose(chip, program, count)
        if key is not None:
            self.probe.record_untimed(key, count)

    def lose(self, reason: bytes, count: int) -> None:
        self.probe.record_lost(reason, count)

    def begin_step(self, role: Role, span: Any, pause: float) -> None:
        self.state(_STEPS_SEEN)
        self.select(role)
        self.probe.step_begin_after(span, pause)

    def record_step(self, role: Role, tokens: int, seconds: float | None) -> None:
        self.state(_STEPS_SEEN)
        self.select(role)
        self.probe.record_step(tokens, -1.0 if seconds is None else seconds)

    def record_late_step(self, role: Role, ending: Ending) -> None:
        self.select(role)
        self.probe.record_late_step(ending.tokens, ending.seconds, ending.context, time.monotonic() - ending.at)

    def _key_or_lose(self, chip: int, program: Program, count: int) -> int | None:
        """The program's key. If it is too wide to have one, counts `count` samples as lost."""
        key = self._key(chip, program)
        if key is None:
            self.lose(b"too_wide", count)
        return self._find_key(chip, program) if key == _DROPPED else key

    def _find_key(self, chip: int, program: Program) -> int | None:
        row = (self._cards().device(chip), c_name(program.family), c_name(program.function))
        if (program.tiles or 0) > MAX_UINT32:
            return None
        key = self.probe.key_without_tiles(*row) if program.tiles is None else self.probe.key_of(*row, program.tiles)
        return self.probe.key_described(key, c_name(program.spec)) if program.spec else key
