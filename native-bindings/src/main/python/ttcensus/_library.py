"""The C library, through ctypes."""

from __future__ import annotations

import ctypes
import operator
import os
from ctypes import c_char_p, c_double, c_int, c_uint32, c_uint64, c_void_p
from typing import Any, Callable

MAX_UINT32 = 2**32 - 1

SpanStorage = c_uint64 * 4


def _nothing(*_: object) -> int:
    return -1


class Library:
    """One probe, with its own segment and current workload. Until it is loaded, its functions do nothing."""

    def __init__(self) -> None:
        self._bind(lambda *_: _nothing)

    def load(self, file: str) -> None:
        # PyDLL keeps the GIL. Releasing it for a call this short could cost a wait of milliseconds.
        library = ctypes.PyDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), file))

        def find(name: str, result: Any, *parameters: Any) -> Callable[..., int]:
            function = library[name]
            function.restype = result
            if parameters:
                function.argtypes = parameters
            return function

        self._bind(find)

    def _bind(self, find: Callable[..., Callable[..., int]]) -> None:
        # The stopwatch's calls declare no parameters, since checking them would double their cost.
        self.begin = find("ttc_begin", None)
        self.rearm = find("ttc_rearm", None)
        self.end = find("ttc_end", None)
        self.fail = find("ttc_fail", None)
        self.cancel = find("ttc_cancel", None)
        self.step_begin = find("ttc_step_begin", None)
        self.step_begin_after = find("ttc_step_begin_after", None, c_void_p, c_double)
        self.set_requests = find("ttc_set_requests", None, c_uint32, c_uint32)
        self.record_delivery = find("ttc_record_delivery", None, c_uint32, c_double, c_uint32, c_uint32)
        self.record_wait = find("ttc_record_wait", None, c_uint32, c_uint32, *[c_double] * 4, c_uint32)
        self.step_end = find("ttc_step_end", None, c_void_p, c_uint32, c_double, c_double)
        self.key_without_tiles = find("ttc_key_without_tiles", c_uint32, c_uint32, c_char_p, c_char_p)
        self.key_described = find("ttc_key_described", c_uint32, c_uint32, c_char_p)
        self.record_untimed = find("ttc_record_untimed", c_int, c_uint32, c_uint64)
        self.record_into = find("ttc_record_into", c_int, c_char_p, c_char_p)
        self.set_fact = find("ttc_set_fact", c_int, c_char_p, c_char_p)
        self.key_of = find("ttc_key_of", c_uint32, c_uint32, c_char_p, c_char_p, c_uint32)
        self.key_batched = find("ttc_key_batched", c_uint32, c_uint32, c_uint32)
        self.batch_depth = find("ttc_batch_depth", c_uint32, c_char_p)
        self.step = find("ttc_step", None, c_uint32)
        self.record = find("ttc_record", c_int, c_uint32, c_double)
        self.record_recovered = find("ttc_record_recovered", c_int, c_uint32, c_double, c_uint64)
        self.record_at = find("ttc_record_at", c_int, c_uint32, c_double, c_double, c_uint64)
        self.record_late_step = find("ttc_record_late_step", None, c_uint32, c_double, c_double, c_double)
        self.record_step = find("ttc_record_step", None, c_uint32, c_double)
        self.record_lost = find("ttc_record_lost", None, c_char_p, c_uint64)
        self.set_workload = find("ttc_set_workload", c_int, c_char_p, c_char_p)

    def stop_recording(self) -> None:
        """Leaves the calls that end spans working, or open spans would look like hangs."""
        self.begin = self.step_begin = self.step = self.record = self.record_recovered = _nothing
        self.record_step = self.record_lost = self.set_workload = _nothing


def c_name(name: str) -> bytes:
    return name.encode(errors="replace")


def c_count(name: str, value: int) -> int:
    """ctypes would quietly keep the low bits of a number that does not fit."""
    count = operator.index(value)
    if not 0 <= count <= MAX_UINT32:
        raise ValueError(f"{name} is {count}, outside 0 to {MAX_UINT32}")
    return count
