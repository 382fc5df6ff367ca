"""Loops of empty Python brackets, ours and prometheus_client's. It takes the same requests as loops.cpp."""

import sys
import timeit

import prometheus_client

import ttcensus

BRACKETS = {"bracket": "with add.begin(): pass", "cached": "with child.time(): pass"}

add = ttcensus.Descriptor("eltwise", "add", 128)
child = prometheus_client.Histogram("seconds", "A peer", ["family"]).labels("eltwise")

for line in sys.stdin:
    name, count = line.split()
    if name == "observed":
        print(prometheus_client.REGISTRY.get_sample_value("seconds_count", {"family": "eltwise"}), flush=True)
    else:
        print(timeit.timeit(BRACKETS[name], globals=globals(), number=int(count)), flush=True)
