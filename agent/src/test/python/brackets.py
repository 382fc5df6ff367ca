"""Programs that use the ttcensus package, each a function that the first argument names."""

from __future__ import annotations

import asyncio
import contextlib
import os
import pickle
import sys
import threading
import time
from typing import Any, Iterator

import ttcensus

ADD = ttcensus.Descriptor("eltwise", "add", 128)


def everything() -> None:
    with ADD.begin():
        pass
    with ADD.begin() as span:
        span.rearm()
        span.rearm()
    with ADD.begin() as span:
        span.fail()
    with contextlib.suppress(KeyError), ADD.begin():
        raise KeyError
    ttcensus.step(2)

    @ttcensus.Descriptor("reduce", "sum", 4, device=3)
    def total(first: int, *, second: int) -> int:
        return first + second

    @ttcensus.Descriptor("reduce", "awaited", 4)
    async def refuse() -> None:
        await asyncio.sleep(0)
        raise KeyError

    print(total.__name__, total(1, second=2))
    with contextlib.suppress(KeyError):
        asyncio.run(refuse())

    conv = ttcensus.Descriptor("gdn", "conv", 256)
    batch = ttcensus.Descriptor("gdn", "conv", 256, copies=ttcensus.batch_depth("gdn"))
    print(ttcensus.record(conv, 738.2e-6), ttcensus.record(conv, 4502e-6, rearms=3), ttcensus.record(batch, 1e-3))
    print(ttcensus.record(conv, float("nan")), ttcensus.record(ttcensus.Descriptor("gdn", "conv", -1), 1.0))
    with ttcensus.Descriptor("gdn", "conv", 2**32 + 1).begin():
        pass

    print(ttcensus.set_workload(""), ttcensus.set_workload("prefill"))
    ttcensus.step(7, seconds=0.5)


def threads_and_forks() -> None:
    def work() -> None:
        for _ in range(5000):
            with ADD.begin():
                pass

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for _ in range(3):
        with ADD.begin():
            child = os.fork()
        if child == 0:
            work()
            os._exit(0)
        os.waitpid(child, 0)
    for thread in threads:
        thread.join()


def mistakes() -> None:
    wrong: Any = None
    with ADD.begin():
        ttcensus.record(ADD, wrong)
    with ttcensus.Descriptor(wrong, "add", 1).begin(), ADD.begin():
        ttcensus.step(-1)
    print("went on")


def generator() -> None:
    @ADD
    def tokens() -> Iterator[int]:
        yield 1

    print(*tokens())


def pickled() -> None:
    """The child knows another row by the number that the parent has for this one."""
    reader, writer = os.pipe()
    if os.fork() == 0:
        ttcensus.Descriptor("other", "x", 1)
        ttcensus.record(pickle.loads(os.read(reader, 4096)), 1.0)
        os._exit(0)
    os.write(writer, pickle.dumps(ttcensus.Descriptor("matmul", "x", 64, device=2)))
    os.wait()


def stall() -> None:
    matmul = ttcensus.Descriptor("matmul", "x", 64, device=2)
    for position in range(30):
        with ttcensus.decode_step(1, context=position):
            with ADD.begin():
                pass
            with matmul.begin():
                time.sleep(0.5 if position == 20 else 0)


def methods() -> None:
    class Model:
        @ADD
        @staticmethod
        def static(value: int) -> int:
            return value

        @ADD
        @classmethod
        def named(cls) -> str:
            return cls.__name__

        @ADD
        @property
        def size(self) -> int:
            return 7

    print(Model().static(1), Model().named(), Model().size)


globals()[sys.argv[1]]()
