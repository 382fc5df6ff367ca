"""What every benchmark needs: the built programs, temporary folders, and a clean environment."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Union

from .figures import BenchError

Word = Union[str, int, Path]

PROJECT = Path(__file__).resolve().parents[5]
SOURCES = PROJECT / "bench/src/main"
# Debian's packages install for this one, whichever comes first on PATH.
SYSTEM_PYTHON = "/usr/bin/python3"
# Each of these would change what is measured.
_SETTINGS = ("TTCENSUS_", "PN_TT_", "OTEL_", "LTTNG_", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
# Enough for the slowest command, which installs ttnn.
_TIMEOUT_SECONDS = 3600


def environment(more: Mapping[str, Word] | None = None) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS)}
    return {**kept, **{name: str(value) for name, value in (more or {}).items()}}


def run(*words: Word, env: Mapping[str, Word] | None = None, good: tuple[int, ...] = (0,)) -> str:
    """Runs a program to its end, and returns its output."""
    command = list(map(str, words))
    try:
        done = subprocess.run(
            command,
            env=environment(env),
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise BenchError(f"{shlex.join(command)} did not end within {_TIMEOUT_SECONDS} s") from None
    if done.returncode not in good:
        raise BenchError(f"{shlex.join(command)} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


@dataclass(frozen=True)
class Rig:
    """`package` is the unpacked tarball. `disk` and `memory` are scratch folders, the second on a tmpfs."""

    package: Path
    java: Path
    disk: Path
    memory: Path

    @property
    def ttcensus(self) -> Path:
        return self.package / "bin/ttcensus"

    @property
    def sdk(self) -> Path:
        return self.package / "lib/ttcensus/sdk"

    def folder(self) -> Path:
        """A new folder on a tmpfs, since segments and sysfs are in memory."""
        return Path(tempfile.mkdtemp(dir=self.memory))

    def build(self, compiler: str, source: str, *libraries: str, also: str = "") -> Path:
        """Compiles a program against the shared library, as a user would."""
        program = self.disk / "-".join((Path(source).stem, *libraries))
        if not program.exists():
            found = {"PKG_CONFIG_PATH": self.sdk / "lib/pkgconfig"}
            flags = shlex.split(run("pkg-config", "--cflags", "--libs", "ttcensus", *libraries, env=found))
            own = [SOURCES / each for each in (source, also) if each]
            options = ("-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-I", own[0].parent)
            run(compiler, *options, *own, *flags, "-o", program)
        return program

    def jvm(self, main: str) -> list[Word]:
        return [self.java, "-cp", PROJECT / "bench/target/bench.jar", main]
