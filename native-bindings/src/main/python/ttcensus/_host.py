"""Descriptors and steps on the host's clock."""

from __future__ import annotations

import contextlib
import functools
from typing import Any, Callable, Iterator, TypeVar, cast

from ._library import MAX_UINT32, Library, SpanStorage, c_count, c_name
from ._naming import Role, Workload, workload_name
from ._process import Feature, warn
from ._serving import link

_Function = TypeVar("_Function", bound=Callable[..., Any])

_probe = Library()
_workload: Workload | None = None
_parents_name: str | None = None
_recording = Feature("no longer recording from Python")


def _switch_off(error: Exception) -> None:
    _probe.stop_recording()
    _recording.fail(error)


def named_probe() -> Library:
    """The workload is named on first use and not on import, because naming it creates the segment."""
    if _workload is None:
        _select(Workload.parse(_parents_name or workload_name()))
    return _probe


def is_in_use() -> bool:
    """Whether the program has used the host's probe."""
    return _workload is not None


def own_tokens(tokens: int) -> int:
    """How many of a step's tokens the step itself counts: none where an engine counts them under the same name."""
    engine = link.following()
    if engine is None or _workload is None or _workload.encode() != engine.name:
        return tokens
    engine.has_steps = True
    return 0


@contextlib.contextmanager
def prefill_workload() -> Iterator[None]:
    """Host times count as the workload's prefill until the outermost such block ends."""
    named_probe()
    outer = _workload
    if outer is None or outer.role is Role.PREFILL:
        yield
        return
    _select(outer._replace(role=Role.PREFILL))
    try:
        yield
    finally:
        _select(outer)


class Span:
    """One running stopwatch, from `Descriptor.begin`. It ends with its ``with`` block, as failed if that raises."""

    __slots__ = ("_storage",)
    _storage: object

    def rearm(self) -> None:
        """The card refused the descriptor and the program is being re-armed: the whole bracket is now a recovery."""
        _probe.rearm(self._storage)

    def fail(self) -> None:
        """Ends the span as a failed descriptor."""
        _probe.fail(self._storage)

    def __enter__(self) -> Span:
        return self

    def __exit__(self, raised: object, _error: object, _traceback: object) -> None:
        if raised is None:
            _probe.end(self._storage)
        else:
            _probe.fail(self._storage)


class Descriptor:
    """A row of the census on one chip. Keep it and share it between threads; it survives ``fork``.

    With ``copies`` above 1 each bracket is a batch of that many, and stays out of the row's mean and the fit.
    As a decorator it times each call of a function or coroutine.
    """

    __slots__ = ("_key", "_rebuild")

    def __init__(self, family: str, function: str, tiles: int, *, device: int = 0, copies: int = 1) -> None:
        self._rebuild = functools.partial(Descriptor, family, function, tiles, device=device, copies=copies)
        self._key: int | None = 0
        try:
            named_probe()
            if tiles > MAX_UINT32:
                self._key = None
            else:
                width = c_count("tiles", max(tiles, 0))
                key = _probe.key_of(c_count("device", device), c_name(family), c_name(function), width)
                self._key = key if copies == 1 else _probe.key_batched(key, c_count("copies", copies))
        except Exception as error:
            _switch_off(error)

    def __reduce__(self) -> tuple[Callable[..., Descriptor], tuple[()]]:
        """Pickled by its arguments, because its key would mean another row in another process."""
        return self._rebuild, ()

    def begin(self) -> Span:
        """Starts a stopwatch, for use in ``with``."""
        span = Span()
        if self._key is None:
            span._storage = None
            _probe.record_lost(b"too_wide", 1)
        else:
            span._storage = storage = SpanStorage()
            _probe.begin(storage, self._key)
        return span

    def __call__(self, function: _Function) -> _Function:
        import inspect  # Slow to import, and only decorators need it.

        wrapped: object = function
        if isinstance(wrapped, (staticmethod, classmethod)):
            return cast(_Function, type(wrapped)(self(wrapped.__func__)))

        if inspect.isclass(wrapped) or not callable(wrapped):
            warn(f"not timing {wrapped!r}: only a function can be decorated")
            return function

        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            warn(f"not timing {function!r}: a generator returns before its work is done, so use begin() inside it")
            return function

        def timed(*arguments: Any, **keywords: Any) -> Any:
            with self.begin():
                return function(*arguments, **keywords)

        async def awaited(*arguments: Any, **keywords: Any) -> Any:
            with self.begin():
                return await function(*arguments, **keywords)

        wrapper = awaited if inspect.iscoroutinefunction(function) else timed
        return cast(_Function, functools.wraps(function)(wrapper))


def record(descriptor: Descriptor, seconds: float, *, rearms: int = 0) -> bool:
    """Records a host time taken elsewhere, as a recovery if it has re-arms. False when it reached no row."""
    try:
        if descriptor._key is None:
            _probe.record_lost(b"too_wide", 1)
            return False
        if rearms == 0:
            return _probe.record(descriptor._key, seconds) == 0
        return _probe.record_recovered(descriptor._key, seconds, c_count("rearms", rearms)) == 0
    except Exception as error:
        _switch_off(error)
        return False


def step(tokens: int = 1, *, seconds: float | None = None) -> None:
    """One decode step is done. Without ``seconds`` it began when the last one ended."""
    try:
        named_probe()
        if seconds is None:
            _probe.step(own_tokens(c_count("tokens", tokens)))
        else:
            _probe.record_step(own_tokens(c_count("tokens", tokens)), seconds)
    except Exception as error:
        _switch_off(error)


def set_workload(name: str) -> bool:
    """Later host times of this process, and of the workers that it creates later, count under this name.

    False for an empty name, which changes nothing, and for a process's 257th, whose samples are then dropped.
    """
    accepted = _select(Workload.parse(name))
    if accepted:
        import multiprocessing  # Slow to import.

        # Every new Process copies this dictionary, and "spawn" and "forkserver" pickle it for the worker.
        getattr(multiprocessing.current_process(), "_config", {})["ttcensus"] = _NameForWorkers(name)
    return accepted


class _NameForWorkers:
    """Names the workload of the process that unpickles it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __reduce__(self) -> tuple[Callable[[str], _NameForWorkers], tuple[str]]:
        return _inherit_name, (self._name,)


def _inherit_name(name: str) -> _NameForWorkers:
    global _parents_name
    _parents_name = name
    if is_in_use():
        _select(Workload.parse(name))
    return _NameForWorkers(name)


def _select(workload: Workload) -> bool:
    global _workload
    try:
        accepted = _probe.set_workload(workload.encode(), None) == 0
    except Exception as error:
        _switch_off(error)
        return False
    # A name beyond the probe's limit is refused but still chosen, so that its samples count as dropped.
    if workload.encode():
        _workload = workload
    return accepted


def batch_depth(family: str) -> int:
    """How many copies ``PN_TT_ONCARD_BATCH`` and ``PN_TT_ONCARD_BATCH_FAMILY`` ask for: 1 to 64."""
    try:
        return max(_probe.batch_depth(c_name(family)), 1)
    except Exception as error:
        _switch_off(error)
        return 1


try:
    _probe.load("libttcensus.so")
except (OSError, AttributeError) as unloadable:
    _switch_off(unloadable)
