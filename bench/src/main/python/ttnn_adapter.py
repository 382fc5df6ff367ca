"""What the ttnn adapter adds. Needs the SDK's python folder and the tests' stand-in for ttnn on PYTHONPATH."""

import time
from types import SimpleNamespace

import ttcensus
import ttnn
from ttnn.card import CARD

OPS = 1000
RUNS = 100

chip = ttnn.MeshDevice(0)
tensor = ttnn.Tensor((1, 1, 32, 4096), chip)


def call_seconds() -> float:
    start = time.thread_time()
    for _ in range(10 * OPS):
        ttnn.add(tensor)
    seconds = time.thread_time() - start
    ttnn.close_device(chip)
    return seconds / (10 * OPS)


bare = min(call_seconds() for _ in range(5))
ttcensus.watch_ttnn()
print(f"an op called from Python {(min(call_seconds() for _ in range(5)) - bare) * 1e6:5.1f} µs")

trace = ttnn.begin_trace_capture(chip)
for _ in range(OPS):
    ttnn.add(tensor)
ttnn.end_trace_capture(chip, trace)
for _ in range(RUNS):
    ttnn.execute_trace(chip, trace, blocking=False)
batch = SimpleNamespace(records=CARD.undelivered, dropped=0)
CARD.undelivered = []
start = time.process_time()
for callback, _ in CARD.callbacks.values():
    callback(batch)
ttnn.close_device(chip)
print(f"a record                 {(time.process_time() - start) / (OPS * RUNS) * 1e6:5.1f} µs")
