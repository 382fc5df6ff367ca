"""Makes the adapter's thread release the GIL often, so that decode does not wait for it."""

from __future__ import annotations

import time
from typing import Callable, Iterator, Sequence, TypeVar

_Item = TypeVar("_Item")

_ITEMS_BETWEEN_PAUSES = 128
_BACKLOG_PER_ITEM = 32


class Yielder:
    """Otherwise Python would let a busy thread keep the GIL for 5 ms, a large part of a token's time."""

    def __init__(self, backlog: Callable[[], int]) -> None:
        """A busy program keeps the GIL for 5 ms after each pause. To keep up, pauses get rarer as `backlog` grows."""
        self.is_pausing = True
        self._backlog = backlog
        self._left = _ITEMS_BETWEEN_PAUSES

    def over(self, items: Sequence[_Item]) -> Iterator[_Item]:
        for item in items:
            yield item
            self._left -= 1
            if self._left == 0 and self.is_pausing:
                self._left = _ITEMS_BETWEEN_PAUSES + self._backlog() // _BACKLOG_PER_ITEM
                time.sleep(1e-6)
