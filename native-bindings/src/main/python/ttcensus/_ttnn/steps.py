"""Marked steps, from the call that submits one until its result is read, which may be on another thread."""

from __future__ import annotations

import contextlib
import threading
import time
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator

from .._library import SpanStorage
from .._naming import Role
from .._process import Feature
from .._serving import link
from .._serving.positions import IDLE_SECONDS, Call, Positions
from .requests import Requests
from .session import Session, Sessions
from .waits import Waits
from .work import NO_WORK, Ending, Group

_MAX_UNREAD = 8
# A step whose result nobody tries to read is abandoned, not hung. This must be shorter than the hang alert's minute.
_ABANDONED_SECONDS = 30


@dataclass(eq=False)
class Step:
    group: Group
    session: Session | None
    tokens: int
    """Its users, or its prompts' tokens."""
    context: float
    is_counted: bool
    waits: tuple[int, float]
    began: float
    span: Any = field(default_factory=SpanStorage)
    pause: float = 0.0
    prompt_length: float = -1.0
    """The mean, with what the prefix cache held. A prefill's usual time depends on it."""
    call: Call | None = None
    """What it delivers, where a generator's positions show that."""
    output: Any = None
    events: list[Any] | None = None
    """None until its result is being read."""


class Steps:
    def __init__(self, sessions: Sessions, waits: Waits) -> None:
        self.feature = Feature("steps are no longer counted")
        self._sessions = sessions
        self._waits = waits
        self._has_marked = False
        self._waits_at_last_end = (0, 0.0)
        self._last_end = 0.0
        self.reset()

    def reset(self) -> None:
        self._lock = threading.RLock()
        self._calls: dict[int, Step] = {}
        self._unread: list[Step] = []
        self.positions = Positions()
        self.requests = Requests(self._sessions)

    def has_device(self) -> bool:
        session = self._sessions.current
        return session is not None and not session.is_provisional

    def knows_users(self) -> bool:
        """Whether an engine or the program says who waits."""
        return self._waiting_since() is not None

    def _waiting_since(self) -> float | None:
        engine = link.following()
        return self.requests.waiting_since if engine is None else engine.waiting_since

    def _pause_before(self, arrived: float, call: Call | None) -> float:
        """The part of the pause since the last step that was not idle."""
        pause, since = arrived - self._last_end, self._waiting_since()
        if since is not None:
            return max(0.0, min(pause, arrived - since)) if since else 0.0
        return pause if (pause < IDLE_SECONDS if call is None else call.went_on and self._last_end) else 0.0

    def any_unfinished(self) -> bool:
        return bool(self._calls or self._unread)

    def is_in_call(self) -> bool:
        return threading.get_ident() in self._calls

    def is_marking(self, thread: int) -> bool:
        return self._has_marked or thread in self._calls

    def group_now(self, thread: int) -> Group:
        """A thread outside any step is assumed to work for a running step, as a thread pool for submeshes does."""
        if self._calls:
            step = self._calls.get(thread) or next(iter(self._calls.copy().values()), None)
            if step is not None:
                return step.group
        return self._sessions.outside_steps[Role.DECODE if self._unread else Role.OTHER]

    @contextlib.contextmanager
    def marked(self, role: Role, tokens: int, context: float) -> Iterator[None]:
        step = None if self.is_in_call() else self.feature.run(self.begin, role, tokens, context)
        if step is None:
            yield
            return
        try:
            yield
        except BaseException as error:
            self.leave(step, error)
            raise
        self.leave(step)
        self.feature.run(self.end, step)

    def begin(self, role: Role, tokens: int, context: float, call: Call | None = None, *, is_step: bool = True) -> Step:
        """With `is_step` false it only groups a call's ops. The same thread must then call `leave`."""
        session = self._sessions.current
        arrived = time.monotonic()
        if session is not None and is_step:
            session.source.between_steps()
        group = Group(role, is_sampled=session is None or session.source.wants_timing, is_unfinished=is_step)
        step = Step(
            group, session, tokens, context, is_step, (self._waits.count, self._waits.seconds), time.monotonic()
        )
        step.call = call
        if session is not None and is_step:
            if self.requests.waiting_since is not None:
                self.requests.tell(session)
            # The pause before a step counts in its time, but the time spent reading the profiler does not.
            step.pause = self._pause_before(arrived, call)
            session.sink.begin_step(role, step.span, step.pause)
            # So that the feed knows of a step that launches nothing.
            session.feed.launches.append((0, NO_WORK, step.group, 0))
        self._calls[threading.get_ident()] = step
        return step

    def saw_capture(self) -> None:
        step = self._calls.get(threading.get_ident())
        if step is not None:
            self._cancel(step)

    def leave(self, step: Step, error: BaseException | None = None) -> None:
        """A call that is interrupted, as by a signal, has not failed."""
        self._calls.pop(threading.get_ident(), None)
        if isinstance(error, Exception):
            self.feature.run(self.fail, step if step.is_counted else None)
        elif error is not None:
            self._cancel(step)
        if step.group.role is Role.OTHER:
            self._last_end = time.monotonic()  # Warm-up and trace capture are no pause before the next step.
        step.group.is_closed = True

    def fail(self, step: Step | None = None) -> None:
        """A step's call threw, or else the read of the oldest result. The results of the others will not come."""
        with self._lock:
            lost, self._unread = ([step] if step else []) + self._unread, []
        for each in lost:
            if each is lost[0]:
                self._session_of(each).sink.probe.fail(each.span)
                link.note_failure()
            elif each.session is not None:
                each.session.sink.probe.cancel(each.span)
            each.is_counted = each.group.is_unfinished = False
        self._last_end = time.monotonic() if lost else self._last_end

    def _session_of(self, step: Step) -> Session:
        """If the step began before the session did, the probe is told of it now."""
        if step.session is None:
            step.session = self._sessions.current or self._sessions.start()
            step.session.sink.begin_step(step.group.role, step.span, time.monotonic() - step.began)
            step.session.feed.launches.append((0, NO_WORK, step.group, 0))
        return step.session

    def end(self, step: Step, *, is_timed: bool = True) -> None:
        if not step.is_counted:
            return
        session, call, role = self._session_of(step), step.call if is_timed else None, step.group.role
        step.is_counted, self._has_marked = False, True
        count, seconds = max(step.waits, self._waits_at_last_end)
        self._waits_at_last_end = (self._waits.count, self._waits.seconds)
        tokens = 0 if role is Role.DECODE and (call or link.following()) else step.tokens
        if call is not None:
            session.sink.select(Role.DECODE)
            self.positions.deliver(session.sink.probe, call, step.tokens, step.began)
        if is_timed:
            waited = self._waits.seconds - seconds if self._waits.count > count else -1.0
            session.sink.probe.step_end(step.span, tokens, step.context, waited)
        else:
            session.sink.probe.cancel(step.span)
            session.sink.record_step(role, tokens, None)
        now = time.monotonic()
        seconds = now - max(step.began - step.pause, self._last_end) if is_timed else -1.0
        step.group.ending = Ending(step.tokens, seconds, max(step.context, step.prompt_length), now)
        step.group.is_unfinished, self._last_end = False, now

    def await_read(self, step: Step, output: Any) -> None:
        if step.is_counted:
            step.output = output
            with self._lock:
                self._unread.append(step)
                if len(self._unread) > _MAX_UNREAD:
                    self.end(self._unread.pop(0))

    def oldest_unread(self, test: Callable[[Step], bool]) -> Step | None:
        with self._lock:
            return next((step for step in self._unread if test(step)), None)

    def was_read(self, step: Step | None, *, is_timed: bool = True) -> None:
        with self._lock:
            if step is not None and step in self._unread:
                self._unread.remove(step)
                self.end(step, is_timed=is_timed)

    def saw_wait(self, event: Any) -> None:
        """The program has waited for the card: for this event, or for everything submitted if it is None."""
        if not self._unread or self.is_in_call():
            return
        with self._lock:
            for step in self._unread:
                if step.events and any(each is event for each in step.events):
                    step.events = [each for each in step.events if each is not event]
                    self.was_read(None if step.events or step.output is not None else step)
                    return
            self.was_read(self.oldest_unread(lambda step: step.events is None))

    def end_abandoned(self, *, is_final: bool) -> None:
        busy = bool(self._calls) or self._waits.any_open()
        for step in list(self._unread):
            if is_final or (not busy and time.monotonic() - max(step.began, self._waits.last_end) > _ABANDONED_SECONDS):
                self.was_read(step, is_timed=False)

    def _cancel(self, step: Step) -> None:
        step.is_counted, step.group.role, step.group.is_unfinished = False, Role.OTHER, False
        if step.session is not None:
            step.session.sink.probe.cancel(step.span)
