"""serve.py CASE puts a load on the stand-in engine, and prints what its users got. It knows nothing of ttcensus.

A decode step takes 10 ms, and a prompt 1 ms for each token.
"""

import gc
import json
import multiprocessing
import sys
import time
import weakref
from importlib import metadata

from vllm.v1.engine.core import EngineCore, LaneCoordinator, Request, Scheduler

CASE = sys.argv[1]


def sleeper(counts):
    if CASE.endswith("failure") and len(counts) == 5:
        time.sleep(0.2)
        raise RuntimeError("the runner failed")
    time.sleep(bool(counts) * 0.01 + sum(count for count in counts.values() if count > 1) / 1000)


def work(pipe):
    for plugin in metadata.entry_points(group="vllm.general_plugins"):
        plugin.load()()
    import ttnn

    hidden = ttnn.Tensor((1, 1, 32, 64), ttnn.MeshDevice(0))
    ttnn.silu(hidden)

    class Generator:
        def prefill_forward(self, tokens, prompt_lens):
            sleeper(tokens)

        def decode_forward(self, tokens, start_pos):
            ttnn.silu(hidden).cpu()
            sleeper(dict.fromkeys(range(len(start_pos)), 1))

    model = Generator()
    pipe.send(None)
    for position, counts in enumerate(iter(pipe.recv, None)):
        try:
            if max(counts.values()) > 1:
                model.prefill_forward(counts, list(counts.values()))
            else:
                model.decode_forward([[0]] * len(counts), [position] * len(counts))
            pipe.send(None)
        except RuntimeError as error:
            pipe.send(error)


def worker():
    pipe, other_end = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=work, args=(other_end,), daemon=True).start()
    pipe.recv()

    def execute(counts):
        if counts:
            pipe.send(counts)
            error = pipe.recv()
            if error:
                raise error

    return execute


def serve(got):
    scheduler = LaneCoordinator() if CASE == "lanes" else Scheduler(chunk=100 if CASE == "chunked" else None)
    engine = EngineCore(
        scheduler, worker if CASE.startswith("worker") else lambda: sleeper, CASE.startswith("overlapped")
    )
    requests = weakref.WeakSet()

    def add(prompt_tokens, max_tokens):
        request = Request(f"secret-{len(got)}", prompt_tokens, max_tokens)
        requests.add(request)
        got[request.request_id] = []
        engine.add_request(request)

    for _ in range(4):
        add(10, 41)
    if CASE == "starved":
        for request in requests:
            request.is_preempted = True
    steps = 0
    while engine.queue or scheduler.has_requests():
        steps += 1
        if steps == 20 and CASE != "starved":
            add(300, 3)
        if CASE == "abort" and steps == 10:
            scheduler.finish_requests("secret-0")
        if CASE == "preemption" and steps in (2, 19):
            scheduler.requests["secret-0"].is_preempted = steps == 2
        if CASE.endswith("stall") and steps == 10:
            time.sleep(1)
        if CASE == "starved":
            time.sleep(0.003)
        result, now = engine.step_fn()
        for output in (output for batch in result.values() for output in batch.outputs):
            got[output.request_id].append(now)
    gc.collect()
    assert not requests, "a request is still alive"


if __name__ == "__main__":
    deliveries = {}
    try:
        serve(deliveries)
    finally:
        waits = [later - earlier for times in deliveries.values() for earlier, later in zip(times, times[1:])]
        delivered = sum(map(len, deliveries.values()))
        print(json.dumps({"delivered": delivered, "tokens": len(waits), "seconds": sum(waits), "longest": max(waits)}))
