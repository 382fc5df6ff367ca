"""The ttcensus probe: a stopwatch around each descriptor, read from outside by the ttcensus agent.

Everything here is safe under threads and ``fork``, and raises nothing of its own. If the probe cannot work it says so
once on stderr and records nothing.
"""

from ._host import Descriptor, Span, batch_depth, record, set_workload, step
from ._marks import decode_step, prefill, requests
from ._ttnn import watch_ttnn

__all__ = [
    "Descriptor",
    "Span",
    "batch_depth",
    "decode_step",
    "prefill",
    "record",
    "requests",
    "set_workload",
    "step",
    "watch_ttnn",
]
