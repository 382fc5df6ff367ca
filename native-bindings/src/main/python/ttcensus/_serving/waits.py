"""Divides each user's wait for a token into its phases, and records it. Times are on the monotonic clock."""

from __future__ import annotations

from typing import Iterable

from .._library import MAX_UINT32, Library


class Mark:
    """The moment of a delivery, with the totals by then. All the users who got it share one."""

    __slots__ = ("at", "decode", "prefill", "prompt_tokens")
    at: float
    decode: float
    prefill: float
    prompt_tokens: int


class Phases:
    def __init__(self) -> None:
        self.decode = 0.0
        """The time so far in which decode steps ran."""
        self.prefill = 0.0
        self.prompt_tokens = 0

    def mark(self, now: float, reused: Mark | None = None) -> Mark:
        mark = reused or Mark()
        mark.at, mark.decode, mark.prefill, mark.prompt_tokens = now, self.decode, self.prefill, self.prompt_tokens
        return mark

    def record(self, probe: Library, users: int, cohorts: Iterable[tuple[Mark, int]], own: float, now: float) -> None:
        """Each cohort is a number of users and their last delivery. The decode step that ends their wait took `own`."""
        for since, count in cohorts:
            left = now - since.at
            prefill = min(self.prefill - since.prefill, left)
            decode = min(own, left - prefill)
            left -= prefill + decode
            unscheduled = min(max(self.decode - since.decode - decode, 0.0), left)
            prompt_tokens = min(self.prompt_tokens - since.prompt_tokens, MAX_UINT32)
            probe.record_wait(users, count, decode, prefill, unscheduled, left - unscheduled, prompt_tokens)
