"""A private LTTng session daemon. Its session is a flight recorder, the cheapest kind, which writes no file."""

from __future__ import annotations

import os
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from .processes import PATIENCE_SECONDS, started
from .rig import Rig, run

# Root, and any member of the tracing group, would use the system-wide daemon whatever LTTNG_HOME says.
_AS_PLAIN_USER = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups") if os.geteuid() == 0 else ()


@dataclass(frozen=True)
class Session:
    """A program is traced when it is started after `prefix`, with `env`."""

    home: Path
    prefix: tuple[str, ...] = _AS_PLAIN_USER

    @property
    def env(self) -> dict[str, str]:
        return {"LTTNG_HOME": str(self.home), "HOME": str(self.home)}

    def command(self, *words: str) -> None:
        run(*self.prefix, "lttng", "--no-sessiond", "--group", "ttbench-none", *words, env=self.env)

    def events(self) -> int:
        """The number of events in the flight recorder."""
        self.command("snapshot", "record")
        return run("babeltrace2", self.home / "lttng-traces").count("ttbench:")


@contextmanager
def session(rig: Rig) -> Iterator[Session]:
    tracing = Session(rig.folder())
    tracing.home.chmod(0o777)
    with started([*tracing.prefix, "lttng-sessiond", "--no-kernel"], tracing.env) as daemon:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (tracing.home / ".lttng/lttng-sessiond.pid").exists():
            if daemon.popen.poll() is not None or time.monotonic() > deadline:
                raise daemon.failure("did not start")
            time.sleep(0.05)
        tracing.command("create", "ttbench", "--snapshot")
        tracing.command("enable-event", "--userspace", "ttbench:*")
        tracing.command("start")
        yield tracing
