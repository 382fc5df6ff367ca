"""Takes from a generator's positions who went on, and by how many tokens. Slots may move between calls."""

from __future__ import annotations

import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Dict, List, Sequence

from .._library import Library
from .waits import Mark, Phases

# A user who is in none of this many decode calls in a row has finished.
_REMEMBERED_CALLS = 8
_MAX_PROMPTS = 4096
# Where nothing shows who waits, a pause this long is idle time. The probe has the same rule.
IDLE_SECONDS = 1


class _User:
    __slots__ = ("mark",)

    def __init__(self) -> None:
        self.mark: Mark | None = None


_ByPosition = Dict[int, List[_User]]


@dataclass
class Call:
    """What one call of the generator will deliver."""

    is_prefill: bool
    tokens: int
    users: list[_User] = field(default_factory=list)
    went_on: bool = False
    """Whether any of its users was already waiting."""


class Positions:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._phases = Phases()
        self._waiting: deque[_ByPosition] = deque([{}], maxlen=_REMEMBERED_CALLS)
        """For each of the latest decode calls, the newest first: the users whom no later call has taken."""
        self._slots: Sequence[int] = ()
        self._stepped_at = self._counted_until = 0.0

    def prefill(self, lengths: Sequence[int], block: int) -> Call:
        """Each user gets `block` tokens from a call."""
        call = Call(is_prefill=True, tokens=block * len(lengths), users=[_User() for _ in lengths])
        with self._lock:
            if sum(map(len, self._waiting[0].values())) > _MAX_PROMPTS:
                self._waiting.appendleft({})
            for length, user in zip(lengths, call.users):
                self._waiting[0].setdefault(length - 1, []).append(user)
            self._slots = ()
        return call

    def decode(self, slots: Sequence[int], block: int, width: int, accepted: Sequence[int]) -> Call:
        """An unused slot has a negative position. With speculation, the last call made up to `width` tokens a user."""
        call = Call(is_prefill=False, tokens=0)
        taken: _ByPosition = {}
        with self._lock:
            # Positions that are advanced on the card do not move here, and show nothing.
            are_stale = slots == self._slots and time.monotonic() - self._stepped_at < IDLE_SECONDS
            for slot, position in enumerate(slots):
                if position >= 0:
                    advances = [0] if are_stale else self._advances(slot, position, block, width, accepted)
                    user, advance = self._take(position, advances)
                    call.went_on |= user is not None
                    call.users.append(user or _User())
                    # How many drafts a step accepted shows only in the next one.
                    call.tokens += max(block, advance)
                    taken.setdefault(position, []).append(call.users[-1])
            self._waiting.appendleft(taken)
            self._slots = slots
        return call

    def _advances(self, slot: int, position: int, block: int, width: int, accepted: Sequence[int]) -> Sequence[int]:
        if width <= block:
            return (block,)
        if accepted:
            return (accepted[slot],)
        in_slot = position - self._slots[slot] if slot < len(self._slots) else 0
        return sorted(range(block, width + 1), key=lambda advance: advance != in_slot)

    def _take(self, position: int, advances: Sequence[int]) -> tuple[_User | None, int]:
        for waiting in self._waiting:
            for advance in advances:
                users = waiting.get(position - advance)
                if users:
                    return users.pop(), advance
        return None, 0

    def deliver(self, probe: Library, call: Call, prompt_tokens: int, began: float) -> None:
        """The call's result has been read. The probe's thread must have selected the decode workload."""
        with self._lock:
            now, phases = time.monotonic(), self._phases
            newcomers = phases.mark(max(began, self._stepped_at))
            ran, self._stepped_at = now - newcomers.at, now
            if call.is_prefill:
                phases.prefill += ran
                phases.prompt_tokens += prompt_tokens
                probe.record_delivery(0, 0.0, 0, call.tokens)
            elif call.users:
                phases.decode += ran
                cohorts = Counter(user.mark or newcomers for user in call.users)
                phases.record(probe, len(call.users), cohorts.items(), now - began, now)
                since = max(self._counted_until, min(mark.at for mark in cohorts))
                probe.record_delivery(len(call.users), now - since, call.tokens, 0)
                self._counted_until = now
            mark = phases.mark(now)
            for user in call.users:
                user.mark = mark
