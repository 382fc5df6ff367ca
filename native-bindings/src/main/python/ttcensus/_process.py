"""The program's name, whether the probe is disabled, and warnings on stderr."""

from __future__ import annotations

import contextlib
import os
import sys


def warn(message: str) -> None:
    """Writes one line to the real stderr, whatever the program has made of ``sys.stderr``."""
    with contextlib.suppress(OSError):
        os.write(2, f"ttcensus: {' '.join(message.split())}\n".encode(errors="replace"))


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def is_disabled() -> bool:
    return os.environ.get("TTCENSUS_DISABLE", "").lower() not in ("", "0", "false")


def workload_name() -> str:
    """The script's name, where the C library would take the interpreter's."""
    return os.environ.get("TTCENSUS_WORKLOAD") or _script_name() or "python"


def _script_name() -> str:
    arguments: list[str] = getattr(sys, "argv", None) or [""]
    if arguments[0] == "-m":
        # The module's packages are still being imported, and only the whole command line names it.
        command: list[str] = getattr(sys, "orig_argv", [])
        return command[-len(arguments)].rpartition(".")[2] if len(command) > len(arguments) else ""
    folder, file = os.path.split(arguments[0])
    if file == "__main__.py":
        return os.path.basename(folder)
    return "" if file.startswith("-") else os.path.splitext(file)[0]
