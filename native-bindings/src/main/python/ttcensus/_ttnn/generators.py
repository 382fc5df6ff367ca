"""Wraps the methods through which vLLM and the demos run a model, and reads their arguments."""

from __future__ import annotations

import functools
import inspect
import math
import sys
import types
from typing import Any, Callable, Iterator

from .._naming import Role, expect_model, learn_model
from .._process import Feature
from .._serving import link
from .._serving.positions import Call
from .session import Sessions
from .sink import BATCH_UNKNOWN
from .steps import Step, Steps
from .waits import Waits

_DECODE = ("decode_forward", "decode_forward_text")
_PREFILL = ("prefill_forward", "prefill_forward_text")
_READ, _PROCESS = "read_decode_output", "process_decode_output_host"
_DRAFT = "propose_draft_tokens"
METHODS = frozenset((*_DECODE, *_PREFILL, _READ, _PROCESS, _DRAFT))
_WARM_UP = ("warmup", "_warmup", "warm_up", "compile_or_warm_up")
_USUAL_PARAMETERS = ["tokens", "start_pos"]

_Argument = Callable[[str], Any]
_Before = Callable[[Any, _Argument], Step]


def callers() -> Iterator[types.CodeType]:
    frame: types.FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame.f_code
        frame = frame.f_back


def is_warming_up() -> bool:
    return any(code.co_name.startswith(_WARM_UP) for code in callers())


class Generators:
    def __init__(self, sessions: Sessions, steps: Steps, waits: Waits) -> None:
        self._sessions = sessions
        self._steps = steps
        self._waits = waits
        self._counting = Feature("the batch size is unknown, so each step counts as one token")
        self._following = Feature("the positions do not show who waits, so inter-token latency is unknown")

    def wrap(self, generator: type) -> None:
        """Does nothing to a class that is no generator."""
        if METHODS.isdisjoint(vars(generator)) or not _generates(generator):
            return
        expect_model(generator)
        handlers: list[tuple[tuple[str, ...], _Before, Callable[..., None]]] = [
            (_DECODE, self._begin_decode, self._submitted),
            (_PREFILL, self._begin_prefill, lambda step, *_: self._steps.end(step)),
            ((_DRAFT,), self._begin_other_part, lambda *_: None),
            ((_READ,), self._begin_other_part, self._read),
            ((_PROCESS,), self._begin_other_part, self._processed),
        ]
        for name, before, after in ((name, before, after) for names, before, after in handlers for name in names):
            real = vars(generator).get(name)
            if isinstance(real, types.FunctionType) and not hasattr(real, "_ttcensus"):
                setattr(generator, name, self._wrapper(real, before, after))

    def _wrapper(
        self, real: Any, before: _Before, after: Callable[[Step, Any, _Argument, Any], None]
    ) -> Callable[..., Any]:
        steps, feature, read = self._steps, self._steps.feature, _reader(real)

        @functools.wraps(real)
        def call(generator: Any, /, *arguments: Any, **keywords: Any) -> Any:
            argument, step = functools.partial(read, arguments, keywords), None
            if not steps.is_in_call():
                feature.run(learn_model, generator)
                step = feature.run(self._begin, before, generator, argument)
            if step is None:
                return real(generator, *arguments, **keywords)
            try:
                result = real(generator, *arguments, **keywords)
            except BaseException as error:
                steps.leave(step, error)
                raise
            steps.leave(step)
            feature.run(after, step, generator, argument, result)
            return result

        call._ttcensus = True  # type: ignore[attr-defined]
        return call

    def _begin(self, before: _Before, generator: Any, argument: _Argument) -> Step:
        if is_warming_up():
            return self._steps.begin(Role.OTHER, 0, -1.0, is_step=False)
        return before(generator, argument)

    def _begin_decode(self, generator: Any, argument: _Argument) -> Step:
        slots = self._counting.run(_slots, argument)
        if slots is None:
            if self._sessions.current is not None and link.following() is None:
                self._sessions.current.sink.state(BATCH_UNKNOWN)
            return self._steps.begin(Role.DECODE, 1, -1.0)
        live, call = [position for position in slots if position >= 0], None
        if not self._steps.knows_users():
            call = self._following.run(self._decode_call, generator, argument, slots)
        return self._steps.begin(Role.DECODE, len(live), sum(live) / len(live) if live else -1.0, call)

    def _decode_call(self, generator: Any, argument: _Argument, slots: list[int]) -> Call:
        accepted = argument("accepted_counts")
        counts = () if accepted is None else _numbers(accepted)
        return self._steps.positions.decode(slots, _block(generator), _width(argument), counts)

    def _begin_prefill(self, generator: Any, argument: _Argument) -> Step:
        lengths, tokens = self._counting.run(_prompts, argument) or ([], 1)
        call = None
        if lengths and not self._steps.knows_users():
            call = self._following.run(lambda: self._steps.positions.prefill(lengths, _block(generator)))
        step = self._steps.begin(Role.PREFILL, tokens or 1, -1.0, call)
        step.prompt_length = sum(lengths) / len(lengths) if lengths else -1.0
        return step

    def _begin_other_part(self, *_: object) -> Step:
        """The drafter and the reads are parts of decode steps."""
        return self._steps.begin(Role.DECODE, 0, -1.0, is_step=False)

    def _submitted(self, step: Step, _generator: Any, argument: _Argument, result: Any) -> None:
        if argument("read_from_device") is False and not _is_on_host(result):
            self._steps.await_read(step, result)
        else:
            self._steps.end(step)

    def _read(self, _reading: Step, generator: Any, argument: _Argument, result: Any) -> None:
        step = self._steps.oldest_unread(lambda each: each.events is None)
        is_split = argument("async_read") and isinstance(result, tuple) and len(result) == 2
        if step is not None and is_split:
            step.output = None if _is_on_host(result[0]) or not hasattr(generator, _PROCESS) else result[0]
            step.events = list(result[1] or ())
        if step is not None and (not is_split or (step.output is None and not step.events)):
            self._steps.was_read(step)

    def _processed(self, reading: Step, _generator: Any, argument: _Argument, _result: Any) -> None:
        output, has_waited = argument("output"), self._waits.count > reading.waits[0]
        step = self._steps.oldest_unread(lambda each: each.output is output)
        self._steps.was_read(step or self._steps.oldest_unread(lambda each: has_waited and each.events is None))


def _generates(found: type) -> bool:
    """A model's layers have methods of the same names, which take activations and not tokens."""
    methods = [vars(base)[name] for base in found.__mro__ for name in _DECODE if name in vars(base)]
    functions = [method for method in methods if isinstance(method, types.FunctionType)]
    is_served = bool(functions) and any(hasattr(found, name) for name in (_READ, "initialize_vllm_model"))
    return is_served or any("tokens" in inspect.signature(function).parameters for function in functions)


def _reader(method: Any) -> Callable[[tuple[Any, ...], dict[str, Any], str], Any]:
    """Returns a function that finds a call's argument by name. The name "output" means the first argument."""
    parameters = list(inspect.signature(method).parameters.values())[1:]
    named = [each.name for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    places = {name: place for place, name in enumerate(named or _USUAL_PARAMETERS)}
    defaults = {each.name: each.default for each in parameters if each.default is not each.empty}

    def read(arguments: tuple[Any, ...], keywords: dict[str, Any], name: str) -> Any:
        if name == "output":
            return next(iter(arguments or keywords.values()), None)
        place = places.get(name, len(arguments))
        return arguments[place] if place < len(arguments) else keywords.get(name, defaults.get(name))

    return read


def _numbers(values: Any) -> list[int]:
    listed = values.tolist() if hasattr(values, "tolist") else values
    if not isinstance(listed, (list, tuple)):
        return [int(listed)]
    return list(listed) if set(map(type, listed)) == {int} else [each for part in listed for each in _numbers(part)]


def _shape(tokens: Any) -> tuple[int, ...]:
    return tuple(tokens.shape) if hasattr(tokens, "shape") else (len(tokens), len(_numbers(tokens[0])))


def _width(argument: _Argument) -> int:
    """The tokens that a decode call offers for each user: one, and its drafts."""
    tokens = argument("tokens")
    return 1 if tokens is None else (*_shape(tokens), 1)[1]


def _block(generator: Any) -> int:
    """The tokens that each call makes for a user."""
    return int((getattr(generator, "model_capabilities", None) or {}).get("output_tokens_per_step", 1))


def _slots(argument: _Argument) -> list[int]:
    """The position of each slot of the batch, which is -1 for an unused one. Those of drafts are left out."""
    given = argument("start_pos")
    given = argument("current_pos") if given is None else given
    if isinstance(given, int):
        return [given] * _shape(argument("tokens"))[0]
    shape = tuple(getattr(given, "shape", ()))
    return _numbers(given)[:: shape[1] if len(shape) == 2 and shape[1] == _width(argument) else 1]


def _prompts(argument: _Argument) -> tuple[list[int], int]:
    """The prompts' lengths, and their tokens without those that the prefix cache already holds."""
    given, cached = argument("prompt_lens"), argument("start_pos")
    if given is None:
        *batch, length = _shape(argument("tokens"))
        return [length] * math.prod(batch), length * math.prod(batch)
    lengths = _numbers(given)
    return lengths, max(0, sum(lengths) - (0 if cached is None else sum(max(0, each) for each in _numbers(cached))))


def _is_on_host(output: Any) -> bool:
    parts = output if isinstance(output, tuple) else (output,)
    return all(part is None or type(part).__module__.startswith(("torch", "numpy")) for part in parts)
