"""Follows one vLLM scheduler. It keeps requests' ids while they are unfinished, and records nothing of them."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Callable, Hashable

from .._library import Library, SpanStorage, c_name
from .._naming import Role, Workload, name_for_engine
from .link import MAX_NAME_BYTES, Link
from .waits import Mark, Phases

_ID, _TOKENS, _FINISH = attrgetter("request_id"), attrgetter("new_token_ids"), attrgetter("finish_reason")
# Overlapped scheduling runs a step or two ahead. More than this were scheduled and will never be updated.
_MAX_IN_FLIGHT = 32


@dataclass(eq=False)
class _Step:
    role: Role
    tokens: int
    """Its prompts' tokens, or its users."""
    scheduled_at: float
    context: float = -1.0
    seconds: float = 0.0
    span: Any = None
    """Where the model counts no steps, the engine marks them."""


class Engine:
    def __init__(self, link: Link, model: str, has_requests: Callable[[], bool]) -> None:
        self._probe = Library()
        self._probe.load("libttcensus-realtime.so")
        self._link = link
        self._has_requests = has_requests
        name = link.name.decode(errors="ignore") or name_for_engine(model)
        self._names = {role: Workload(name, role).encode() for role in Role}
        self._phases = Phases()
        self._queued: set[Hashable] = set()
        self._users: dict[Hashable, Mark] = {}
        self._served: list[Hashable] = []
        """Those who got the last delivery, if they are all the users of its mark."""
        self._in_flight: dict[int, _Step] = {}
        self._stated = (0, 0)
        self._updated_at = self._stepped_at = self._decode_seconds = 0.0
        self._paused_seconds: float | None = 0.0
        """From the last update to the next plan, which the engine spent on the host. None until that plan."""
        link.name, link.is_following = c_name(name)[:MAX_NAME_BYTES], True

    def added(self, request: Any) -> None:
        self._drop([request.request_id])
        self._queued.add(request.request_id)
        self._state_requests()

    def scheduled(self, plan: Any) -> None:
        if self._paused_seconds is None:
            self._paused_seconds = time.monotonic() - self._stepped_at
        if plan.finished_req_ids:
            self._drop(plan.finished_req_ids)
            self._state_requests()
        if plan.total_num_scheduled_tokens > 0:
            step = self._in_flight[id(plan)] = self._step_of(plan)
            if not self._link.has_steps:
                self._mark(step, plan)
            if len(self._in_flight) > _MAX_IN_FLIGHT:
                self._probe.cancel(self._in_flight.pop(next(iter(self._in_flight))).span)

    def updated(self, plan: Any, result: Any, ended: float) -> None:
        now, step = time.monotonic(), self._in_flight.pop(id(plan), None)
        if step is not None:
            self._end(step, ended, now)
        outputs = [output for batch in (result or {}).values() for output in batch.outputs]
        self._deliver(outputs, step.seconds if step is not None and step.role is Role.DECODE else 0.0, now)
        if list(map(_FINISH, outputs)).count(None) < len(outputs):
            self._drop([output.request_id for output in outputs if output.finish_reason is not None])
        if not self._has_requests():
            self._drop([*self._users, *self._queued])
        self._state_requests()

    def failed(self) -> None:
        """The engine's step threw. The failure may have been in the model, which has then counted it."""
        step = next(iter(self._in_flight.values()), None)
        if step is not None and not self._link.has_failed:
            self._select(step.role)
            span = SpanStorage()
            self._probe.step_begin_after(span, time.monotonic() - max(step.scheduled_at, self._stepped_at))
            self._probe.fail(span)
        self._link.has_failed = False
        self._cancel_steps()

    def stop(self) -> None:
        """Hands the counting of tokens back to the model."""
        self._cancel_steps()
        self._drop([*self._users, *self._queued])
        self._state_requests()
        self._link.is_following = False

    def _cancel_steps(self) -> None:
        while self._in_flight:
            self._probe.cancel(self._in_flight.popitem()[1].span)

    def _select(self, role: Role) -> None:
        self._probe.record_into(self._names[role], self._link.clock or None)

    def _step_of(self, plan: Any) -> _Step:
        counts, drafts = plan.num_scheduled_tokens, plan.scheduled_spec_decode_tokens
        of_decode = len(counts) + sum(map(len, drafts.values()))
        if not plan.scheduled_new_reqs and plan.total_num_scheduled_tokens <= of_decode:
            return _Step(Role.DECODE, len(counts), time.monotonic())
        prompts = sum(count for request, count in counts.items() if count > 1 + len(drafts.get(request, ())))
        return _Step(Role.PREFILL, max(prompts, 1), time.monotonic())

    def _mark(self, step: _Step, plan: Any) -> None:
        positions = getattr(getattr(plan, "scheduled_cached_reqs", None), "num_computed_tokens", ())
        if positions and step.role is Role.DECODE:
            step.context = sum(positions) / len(positions)
        step.span = SpanStorage()
        self._select(step.role)
        self._probe.step_begin(step.span)

    def _end(self, step: _Step, ended: float, now: float) -> None:
        """Steps that overlap are timed from one update to the next."""
        ran = ended - max(step.scheduled_at, self._stepped_at)
        if step.role is Role.DECODE and step.scheduled_at < self._stepped_at:
            # It ran on while the engine was busy elsewhere, but only for about as long as the last one took.
            ran -= max((self._paused_seconds or 0.0) - self._decode_seconds, 0.0)
        host = now - max(self._stepped_at, self._link.waiting_since) - ran
        prefill = step if step.role is Role.PREFILL else self._prefill_in_flight()
        # A prompt that was scheduled behind a decode step may run before that step's result is taken.
        decode = ran if prefill is None else min(ran, self._decode_seconds * (prefill is not step))
        if prefill is None:
            self._decode_seconds = ran
        else:
            self._phases.prefill += ran - decode
            self._phases.prompt_tokens += 0 if prefill.seconds else prefill.tokens
            prefill.seconds += ran - decode
        self._phases.decode += decode
        step.seconds += decode
        self._stepped_at, self._paused_seconds = now, None
        if step.span is not None:
            self._count(step, step.seconds + max(host, 0.0))

    def _prefill_in_flight(self) -> _Step | None:
        for step in self._in_flight.values():
            if step.role is Role.PREFILL:
                return step
        return None

    def _count(self, step: _Step, seconds: float) -> None:
        self._probe.cancel(step.span)
        if not self._link.has_steps:
            self._select(step.role)
            self._probe.record_step(step.tokens if step.role is Role.PREFILL else 0, seconds)
            self._probe.record_late_step(step.tokens, seconds, step.context, 0.0)

    def _deliver(self, outputs: list[Any], decode_seconds: float, now: float) -> None:
        users, counts = len(self._users), list(map(len, map(_TOKENS, outputs)))
        served, first_tokens = list(map(_ID, outputs)), 0
        if 0 in counts:
            served, counts = [each for each, count in zip(served, counts) if count], list(filter(None, counts))
        self._select(Role.DECODE)
        if served and served == self._served:
            mark = self._users[served[0]]
            self._phases.record(self._probe, users, [(mark, len(served))], decode_seconds, now)
            self._phases.mark(now, reused=mark)
        elif served:
            cohorts = Counter(map(self._users.get, served))
            if None in cohorts:
                first_tokens = sum(count for each, count in zip(served, counts) if each not in self._users)
                self._queued.difference_update(served)
            waited = [(mark, count) for mark, count in cohorts.items() if mark is not None]
            self._phases.record(self._probe, users, waited, decode_seconds, now)
            self._users.update(dict.fromkeys(served, self._phases.mark(now)))
            self._served = served
        self._probe.record_delivery(users, now - self._updated_at, sum(counts) - first_tokens, first_tokens)
        self._updated_at = now

    def _drop(self, requests: Any) -> None:
        for request in requests:
            self._queued.discard(request)
            if self._users.pop(request, None) is not None:
                self._served = []

    def _state_requests(self) -> None:
        requests = (len(self._users), len(self._queued))
        if requests != self._stated:
            self._link.waiting_since = (self._link.waiting_since or time.monotonic()) if any(requests) else 0.0
            self._select(Role.DECODE)
            self._probe.set_requests(*requests)
            self._stated = requests
