"""The Python bracket beside prometheus_client's Histogram.time(). Needs the SDK's python folder on PYTHONPATH."""

import statistics
import timeit

import prometheus_client

import ttcensus

CALLS = 100_000
ROUNDS = 15

add = ttcensus.Descriptor("eltwise", "add", 128)
histogram = prometheus_client.Histogram("seconds", "A peer", ["family"]).labels("eltwise")
if not ttcensus.record(add, 1e-6):
    raise SystemExit("the probe is not recording")

brackets = ("with add.begin(): pass", "with histogram.time(): pass")
rounds = [[timeit.timeit(bracket, globals=globals(), number=CALLS) for bracket in brackets] for _ in range(ROUNDS)]
for bracket, seconds in zip(brackets, zip(*rounds)):
    print(f"{bracket:30}{statistics.median(seconds) / CALLS * 1e9:6.0f} ns")
