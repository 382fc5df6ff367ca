"""What an engine and its model tell each other, through a page of memory that the engine's workers can map too.

Both must count under one name and clock, and each token and failure must be counted by only one of them.
"""

from __future__ import annotations

import ctypes
import functools
import mmap
import os
from typing import IO

_VARIABLE = "TTCENSUS_ENGINE"
MAX_NAME_BYTES = 1023


class Link(ctypes.Structure):
    waiting_since: float
    """From the engine: since when there has always been a request, on the monotonic clock, or 0."""
    is_following: bool
    """From the engine: it counts the tokens, and the name is now fixed."""
    has_steps: bool
    """From the model: it counts the steps."""
    has_failed: bool
    """From the model: it has counted a failure that the engine has not yet seen."""
    clock: bytes
    name: bytes

    _fields_ = (
        ("waiting_since", ctypes.c_double),
        ("is_following", ctypes.c_bool),
        ("has_steps", ctypes.c_bool),
        ("has_failed", ctypes.c_bool),
        ("clock", ctypes.c_char * 16),
        ("name", ctypes.c_char * (MAX_NAME_BYTES + 1)),
    )


_own: list[tuple[Link, IO[bytes]]] = []
_announced: dict[str, bytes] = {}


def create() -> Link:
    """For an engine, before it starts its workers. The file has no name, so nothing is left behind."""
    import tempfile  # Slow to import.

    file = tempfile.TemporaryFile()  # noqa: SIM115
    file.write(bytes(ctypes.sizeof(Link)))
    file.flush()
    link = _map(file)
    _own[:] = [(link, file)]
    os.environ[_VARIABLE] = f"/proc/{os.getpid()}/fd/{file.fileno()} {os.fstat(file.fileno()).st_ino}"
    if _announced:
        announce()
    return link


def own() -> Link | None:
    return _own[0][0] if _own else None


def following() -> Link | None:
    """The link to an engine that counts this process's tokens."""
    link = own() or _inherited()
    return link if link is not None and link.is_following else None


def announce(default_name: bytes = b"", **said: bytes) -> None:
    """For a model: it counts its steps, with this `name` or `clock`."""
    _announced.update(said, name=said.get("name") or _announced.get("name") or default_name)
    link = own() or _inherited()
    if link is not None:
        link.has_steps = True
        link.clock = _announced.get("clock", b"")
        if not link.is_following:
            link.name = _announced["name"][:MAX_NAME_BYTES]


def note_failure() -> None:
    """For a model that has counted a failed step."""
    link = following()
    if link is not None:
        link.has_failed = True


@functools.lru_cache(maxsize=None)
def _inherited() -> Link | None:
    """A worker on another host may be given the variable too, and there the path means nothing."""
    path, _, inode = os.environ.get(_VARIABLE, "").partition(" ")
    try:
        found = os.stat(path)
        if (str(found.st_ino), found.st_size, found.st_nlink) != (inode, ctypes.sizeof(Link), 0):
            return None
        with open(path, "r+b") as file:
            return _map(file)
    except OSError:
        return None


def _map(file: IO[bytes]) -> Link:
    return Link.from_buffer(mmap.mmap(file.fileno(), ctypes.sizeof(Link)))
