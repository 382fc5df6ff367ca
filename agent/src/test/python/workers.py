"""Under each of two workload names, a process, its worker and that one's worker record 100 descriptors each."""

import multiprocessing
import sys

import ttcensus


def work(generations: int) -> None:
    descriptor = ttcensus.Descriptor("eltwise", "add", 1)
    for _ in range(100):
        ttcensus.record(descriptor, 1e-3)
    if generations > 1:
        worker = multiprocessing.Process(target=work, args=(generations - 1,))
        worker.start()
        worker.join(60)


if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    for name in ("first", "second"):
        ttcensus.set_workload(name)
        work(3)
elif sys.argv[1] == "spawn":
    # A worker may use the probe while it imports this module, which is before it learns the name.
    ttcensus.Descriptor("eltwise", "add", 1)
