"""Programs that run during a benchmark, and end with it."""

from __future__ import annotations

import gzip
import http.client
import re
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Iterator, Mapping, Sequence

from .figures import BenchError, expect
from .rig import Word, environment

PATIENCE_SECONDS = 30
_ADDRESS = re.compile(r"127\.0\.0\.1:([1-9]\d*)")
AS_PROMETHEUS = {"Accept": "application/openmetrics-text;version=1.0.0,text/plain;q=0.5", "Accept-Encoding": "gzip"}


class Process:
    """Its input and output are pipes, and its errors are kept to explain a failure."""

    def __init__(self, popen: subprocess.Popen[str], log: IO[str]) -> None:
        self.popen = popen
        self._log = log

    def log(self) -> str:
        return Path(self._log.name).read_text()

    def failure(self, what: str) -> BenchError:
        return BenchError(f"{self.popen.args!r} {what}:\n{self.log()}")

    def line(self) -> str:
        line: str = self.popen.stdout.readline() if self.popen.stdout else ""
        if not line:
            raise self.failure("ended early")
        return line.strip()

    def ask(self, request: str) -> str:
        print(request, file=self.popen.stdin, flush=True)
        return self.line()

    def resident_bytes(self) -> int:
        return 1024 * int(Path(f"/proc/{self.popen.pid}/status").read_text().split("VmRSS:")[1].split()[0])

    def cpu_seconds(self) -> float:
        """CPU time of all its threads, to the nanosecond. The clock ID is the one clock_getcpuclockid gives."""
        return time.clock_gettime((~self.popen.pid << 3) | 2)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        self.popen.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.popen.send_signal(signal.SIGCONT)


@contextmanager
def started(words: Sequence[Word], env: Mapping[str, Word] | None = None) -> Iterator[Process]:
    pipe = subprocess.PIPE
    with tempfile.NamedTemporaryFile("w") as log, subprocess.Popen(
        list(map(str, words)), env=environment(env), stdin=pipe, stdout=pipe, stderr=log, text=True
    ) as popen:
        try:
            yield Process(popen, log)
        finally:
            popen.terminate()
            try:
                popen.wait(PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:
                popen.kill()


class Server:
    """A process that has logged the loopback port that it serves, and one keep-alive connection to it."""

    def __init__(self, process: Process) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (address := _ADDRESS.search(process.log())):
            if process.popen.poll() is not None or time.monotonic() > deadline:
                raise process.failure("does not serve")
            time.sleep(0.002)
        self.process = process
        self.connection = http.client.HTTPConnection("127.0.0.1", int(address[1]), timeout=PATIENCE_SECONDS)

    def get(self, path: str = "/metrics", headers: Mapping[str, str] | None = None) -> bytes:
        self.connection.request("GET", path, headers=headers or {})
        response = self.connection.getresponse()
        body = response.read()
        expect(f"the status of {path}", response.status, 200)
        return gzip.decompress(body) if response.getheader("Content-Encoding") == "gzip" else body

    def scrapes_seconds(self, count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            self.get()
        return time.perf_counter() - start


@contextmanager
def serving(words: Sequence[Word], env: Mapping[str, Word] | None = None) -> Iterator[Server]:
    with started(words, env) as process:
        server = Server(process)
        try:
            yield server
        finally:
            server.connection.close()


def samples(scrape: bytes, prefix: str = "") -> dict[str, float]:
    """The series that start with `prefix`, by name and labels as written."""
    lines = (line for line in scrape.decode().splitlines() if line.startswith(prefix) and not line.startswith("#"))
    return {series: float(value) for series, value in (line.rsplit(" ", 1) for line in lines)}


def total(scrape: bytes, metric: str) -> float:
    return sum(samples(scrape, metric + "{").values())
