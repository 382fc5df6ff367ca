"""Programs that use ttnn, each a function that the first argument names. Only a few know of ttcensus."""

from __future__ import annotations

import contextlib
import os
import queue
import random
import sys
import threading
import time
from typing import Any, Callable

import ttnn
from ttnn.card import CARD, Program

MESH = ttnn.MeshDevice(0, 1)
CHIP = ttnn.MeshDevice(0)


def tiles(count: int, mesh: ttnn.MeshDevice = CHIP) -> ttnn.Tensor:
    return ttnn.Tensor((1, 1, 32, 32 * count), mesh)


def layer(rows: int, mesh: ttnn.MeshDevice) -> None:
    hidden = ttnn.linear(ttnn.Tensor((1, 1, rows, 128), mesh), shape=(1, 1, rows, 256))
    ttnn.silu(ttnn.add(ttnn.reshape(hidden)))


def capture(work: Callable[[], object], mesh: ttnn.MeshDevice = CHIP) -> ttnn.MeshTraceId:
    trace = ttnn.begin_trace_capture(mesh, cq_id=0)
    work()
    ttnn.end_trace_capture(mesh, trace, cq_id=0)
    return trace


def wrap_ids_to(short_id: int) -> None:
    """Uses ids up in a trace that never runs."""
    next_id = (CARD.next_id | 0xFFFF) + 1 + short_id
    ttnn.release_trace(CHIP, capture(lambda: setattr(CARD, "next_id", next_id)))


def decode() -> None:
    layer(128, MESH)
    ttnn.synchronize_device(MESH)
    trace = capture(lambda: layer(32, MESH), MESH)
    for token in range(10):
        ttnn.execute_trace(MESH, trace_id=ttnn.MeshTraceId(trace.number), cq_id=0, blocking=token % 3 == 0)
    ttnn.release_trace(MESH, trace)
    ttnn.synchronize_device(MESH)
    print("decoded", CARD.next_id)


def cannot_unregister() -> None:
    del ttnn.device.UnregisterProgramRealtimeProfilerCallback
    decode()


def unregistering_hangs() -> None:
    ttnn.device.UnregisterProgramRealtimeProfilerCallback = lambda _: threading.Event().wait()
    decode()


def serve() -> None:
    decode()
    sys.stdin.read()


def shapes() -> None:
    source = ttnn.Tensor((2, 3, 64, 33), CHIP)
    ttnn.operation("slice", 5)(source, shape=(32, 64))
    ttnn.operation("concat", 5)([source, source], shape=(4, 3, 64, 33))
    ttnn.operation("embedding", 5)(source, shape=(7, 32, 32))
    ttnn.operation("matmul", 5)(ttnn.Tensor((160, 64), CHIP), transpose_a=True, shape=(64, 96))
    ttnn.operation("multiply_", 5)(source, input_tensor_a_activations=[ttnn.UnaryOpType.SILU], shape=(96,))
    ttnn.operation("rms_norm", 5)(input_tensor=source, shape=(32, 32))
    ttnn.operation("experimental.paged_update_cache", 5, 7)(tiles(9))
    ttnn.decorators.FastOperation("ttnn.composite", lambda x: ttnn.silu(x), False)(tiles(11))
    ttnn.operation("to_layout", 5, codes=["TilizeDeviceOperation"])(tiles(12))
    ttnn.operation("linear", 5, 7, codes=["Matmul", "UnaryDeviceOperation"])(
        tiles(2), activation="relu", shape=(32, 96)
    )
    ttnn.add(ttnn.Tensor((32, 32), None))
    ttnn.add(tiles(2**32))
    ttnn.close_device(CHIP)


def collide() -> None:
    """Two live traces have the ids 1 and 2, and so do two later calls. The call before those has the id 0."""
    import ttcensus

    first = capture(lambda: ttnn.add(ttnn.add(tiles(1))))
    wrap_ids_to(1)
    second = capture(lambda: ttnn.silu(ttnn.silu(tiles(2))))
    for trace in (second, first, first):
        with ttcensus.decode_step(1):
            ttnn.execute_trace(CHIP, trace, blocking=False)
    wrap_ids_to(0)
    ttnn.linear(ttnn.linear(ttnn.linear(tiles(1))))
    ttnn.close_device(CHIP)


def collide_after_a_loss() -> None:
    first = capture(lambda: ttnn.add(ttnn.add(tiles(1))))
    ttnn.execute_trace(CHIP, first)
    CARD.deliver()
    wrap_ids_to(1)
    second = capture(lambda: ttnn.silu(ttnn.silu(tiles(2))))
    for trace in (first, second):
        ttnn.execute_trace(CHIP, trace, blocking=False)
    CARD.deliver(dropped=1)
    ttnn.linear(tiles(1))
    ttnn.execute_trace(CHIP, second)
    CARD.deliver()


def drop() -> None:
    """Two runs and a program are lost, and decode goes on."""
    trace = capture(lambda: layer(32, CHIP))
    ttnn.execute_trace(CHIP, trace)
    CARD.deliver()
    for _ in range(3):
        ttnn.execute_trace(CHIP, trace, blocking=False)
    CARD.deliver(dropped=7)
    ttnn.execute_trace(CHIP, trace)
    CARD.deliver()
    sys.stdin.read()


def pacer() -> Callable[[], None]:
    """With IN_STEP, waits for the adapter's thread. How far it lags decides how many ids it must call ambiguous."""
    if "IN_STEP" not in os.environ:
        return lambda: None
    from ttcensus._ttnn import feed, realtime

    realtime._GIL_FRACTION = 1
    passes: queue.Queue[None] = queue.Queue()
    poll = feed.Feed.poll
    feed._PERIOD_SECONDS = 0.001
    feed.Feed.poll = lambda *arguments, **keywords: (poll(*arguments, **keywords), passes.put(None))

    def wait() -> None:
        # The pass under way may have begun before the delivery.
        for _ in range(passes.qsize() + 2):
            passes.get()

    return wait


def chaos() -> None:
    """Calls, colliding traces and losses at random. An op of N tiles takes N µs on chip 0, so a wrong join shows."""
    import ttcensus

    chance = random.Random(os.environ.get("SEED", "1"))

    def work() -> None:
        for width in chance.choices(range(1, 40), k=chance.randint(1, 12)):
            ttnn.operation("add", width)(tiles(width, MESH))

    wait = pacer()
    traces = [capture(work, MESH)]
    sent = 0
    for turn in range(600):
        if turn % 200 == 100:
            wrap_ids_to(chance.randint(1, 3))
            traces.append(capture(work, MESH))
        if chance.random() < 0.1:
            work()
        with ttcensus.decode_step(1):
            ttnn.execute_trace(MESH, chance.choice(traces), blocking=False)
        if chance.random() < 0.3 or turn == 599:
            sent += len(CARD.undelivered)
            CARD.deliver(dropped=chance.randint(1, len(CARD.undelivered)) if chance.random() < 0.15 else 0)
            wait()
    print(sent)


def flood() -> None:
    """More records than the adapter may look at: 8 chips, 500 programs and 150 steps, at once."""
    mesh = ttnn.MeshDevice(*range(8))
    trace = capture(
        lambda: [ttnn.operation("add", 2 + index % 5)(tiles(2 + index % 5, mesh)) for index in range(500)], mesh
    )
    import ttcensus

    for _ in range(150):
        with ttcensus.decode_step(32):
            ttnn.execute_trace(mesh, trace)
    ttnn.close_device(mesh)


def eager_flood() -> None:
    """Calls that never release the GIL, twice as many as the adapter's queue holds. Prints how many."""
    from ttcensus._ttnn.feed import MAX_LAUNCHES

    def launch(tensor: ttnn.Tensor) -> ttnn.Tensor:
        CARD.next_id += 1
        return tensor

    operation, tensor = ttnn.decorators.FastOperation("ttnn.add", launch), tiles(1)
    for _ in range(2 * MAX_LAUNCHES):
        operation(tensor)
    print(2 * MAX_LAUNCHES)


def own_graph() -> None:
    """The program captures a graph of its own, between two calls that the adapter captures."""
    ttnn.operation("to_layout", 5, codes=["TilizeDeviceOperation"])(tiles(1))
    ttnn.graph.begin_graph_capture(ttnn.graph.RunMode.NORMAL)
    ttnn.add(tiles(1))
    print(ttnn.graph.end_graph_capture()[-1]["params"]["name"])
    ttnn.operation("to_layout", 5, codes=["UntilizeDeviceOperation"])(tiles(2))
    ttnn.close_device(CHIP)


def sub_devices() -> None:
    """A prefetcher runs beside the others and is reported after them, and one op is on a queue that reports nothing."""

    def work() -> None:
        ttnn.operation("dram_prefetcher", 140, aside=True)(tiles(1))
        ttnn.operation("copy", 5, reported=False)(tiles(1))
        layer(32, CHIP)

    trace = capture(work)
    for token in range(10):
        ttnn.execute_trace(CHIP, trace, blocking=token % 3 == 0)
    ttnn.close_device(CHIP)


def two_traces() -> None:
    """Each step runs a model and a sampler. A trace of prefill and one of something else come between them."""
    model, sampler = capture(lambda: layer(32, CHIP)), capture(lambda: ttnn.add(tiles(7)))
    prompt = capture(lambda: ttnn.operation("transformer.scaled_dot_product_attention", 9)(tiles(64)))
    stranger = capture(lambda: ttnn.add(tiles(9)))
    for token in range(10):
        for trace in (prompt, prompt) if token % 5 == 0 else (stranger,) if token == 3 else ():
            ttnn.execute_trace(CHIP, trace)
        ttnn.execute_trace(CHIP, model, blocking=False)
        ttnn.execute_trace(CHIP, sampler)
    ttnn.close_device(CHIP)


def marked() -> None:
    import ttcensus

    trace = capture(lambda: layer(32, CHIP))
    with ttcensus.prefill(128):
        layer(128, CHIP)
    for position in range(10):
        with ttcensus.decode_step(4, context=position), ttcensus.decode_step(99):
            ttnn.execute_trace(CHIP, trace)
            ttnn.add(tiles(1))
    with contextlib.suppress(ZeroDivisionError), ttcensus.decode_step(4):
        print(1 // 0)
    ttnn.close_device(CHIP)


def stall() -> None:
    """The first step begins before any device is in use. In one, the add takes half a second. LOST loses its record."""
    import ttcensus

    for position in range(30):
        with ttcensus.decode_step(1, context=position):
            ttnn.linear(tiles(4))
            is_lost = position == 20 and "LOST" in os.environ
            ttnn.operation("add", 500_000 if position == 20 else 20, reported=not is_lost)(tiles(2))
            ttnn.synchronize_device(CHIP)
    ttnn.close_device(CHIP)


def one_place() -> None:
    """One line of the program calls an op of another type now and then, after many of one type."""
    for index in range(400):
        weights = ttnn.DataType.BFLOAT4_B if index % 100 == 99 else ttnn.DataType.BFLOAT8_B
        ttnn.linear(tiles(4), ttnn.Tensor((128, 128), CHIP, weights), shape=(32, 32 * (1 + index % 2)))
    ttnn.close_device(CHIP)


def configured() -> None:
    """A matmul with a program config, whose input has one row in its tile."""
    config = type("MatmulMultiCoreReuseMultiCast1DProgramConfig", (), {"in0_block_w": 2, "mcast_in0": True})()
    config.compute_with_storage_grid_size = type("CoreCoord", (), {"x": 8, "y": 4})()
    padded = tiles(4)
    padded.shape = (1, 128)
    ttnn.linear(padded, ttnn.Tensor((128, 128), CHIP), program_config=config, global_cb=object())
    ttnn.close_device(CHIP)


def strays() -> None:
    """A program from C++, a record that no call explains, two calls that overlap, and a record before its shape."""
    ttnn.add(tiles(1))
    CARD.launch([0], 5)
    CARD.run([Program(999, [0], 5)])

    def other_thread() -> None:
        thread = threading.Thread(target=ttnn.silu, args=(tiles(2),))
        thread.start()
        thread.join()

    ttnn.add(tiles(3), meanwhile=other_thread)
    ttnn.add(tiles(4), meanwhile=lambda: (CARD.deliver(), time.sleep(0.1)))


def submeshes() -> None:
    """Each chip runs a trace of its own, and one goes on after the other is closed."""
    left, right = ttnn.MeshDevice(0), ttnn.MeshDevice(1)
    traces = [capture(lambda mesh=mesh: ttnn.add(tiles(1, mesh)), mesh) for mesh in (left, right)]
    ttnn.silu(tiles(1, MESH))
    ttnn.execute_trace(left, traces[0])
    ttnn.close_device(left)
    ttnn.execute_trace(right, traces[1])
    ttnn.close_device(right)
    print("subscriptions", len(CARD.callbacks))


def remote_chip() -> None:
    ttnn.execute_trace(MESH, capture(lambda: ttnn.add(tiles(1)), MESH))
    CARD.deliver()


def reopen_and_fork() -> None:
    ttnn.add(tiles(1))
    ttnn.close_device(CHIP)
    child = os.fork()
    ttnn.add(tiles(1))
    ttnn.synchronize_device(CHIP)
    if child != 0:
        os.waitpid(child, 0)


def raise_in_an_op() -> None:
    try:
        ttnn.add(tiles(1), meanwhile=lambda: 1 // 0)
    except ZeroDivisionError as error:
        print(error)
    ttnn.silu(tiles(1))
    ttnn.close_device(CHIP)


def with_a_strange_shape() -> None:
    ttnn.add(ttnn.Tensor(("strange",), CHIP))
    decode()


def with_a_strange_memory() -> None:
    ttnn.add(ttnn.Tensor((32, 32), CHIP, memory=None))
    decode()


def with_a_strange_record() -> None:
    ttnn.add(tiles(1))
    strange: Any = object()
    CARD.undelivered.append(strange)
    decode()


def both_clocks() -> None:
    import ttcensus

    ttcensus.set_workload("host-side")
    trace = capture(lambda: layer(32, CHIP))
    sample = ttcensus.Descriptor("sample", "argmax", 1)
    for _ in range(200):
        ttnn.execute_trace(CHIP, trace)
        ttnn.add(tiles(1))
        with sample.begin():
            ttcensus.step()
    ttnn.close_device(CHIP)
    ttcensus.record(sample, 1e-3)


def by_hand() -> None:
    import ttcensus

    ttcensus.watch_ttnn()
    ttcensus.watch_ttnn()
    decode()


globals()[sys.argv[1]]()
