"""How long the live page takes to show each of its views on the largest host."""

from __future__ import annotations

import json
from contextlib import ExitStack

from .browser import Browser, chromium
from .figures import SECONDS, Figure, expect
from .host import CHIPS, JOBS, KEYS, SMALL_HEAP, end_jobs
from .load import agent, load
from .rig import Rig

ROUNDS = 7

# The time is from the start of the navigation. The second frame begins only once the first has been painted.
_READY = """
return (async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const shown = () => [...document.querySelectorAll(%s)].filter((each) => each.checkVisibility());
  while (shown().length === 0) await frame();
  await frame();
  await frame();
  return [performance.now() / 1000, shown().length];
})();
"""

# Each view's address, what it is ready with, and how many of that it must have.
_VIEWS = {
    "first screen": ("", "#cards li", CHIPS),
    "history": ("#view=history", "#entries tbody tr", 1 + 50),
    "workload": ("#workload=bench", "#chips li", CHIPS),
}


def _seconds(browser: Browser, url: str, selector: str, count: int) -> float:
    browser.open("about:blank")
    browser.open(url)
    seconds, shown = browser.run(_READY % json.dumps(selector))
    expect(f"the page's {selector}", shown, count)
    return float(seconds)


def page(rig: Rig) -> list[Figure]:
    with ExitStack() as stack:
        running = stack.enter_context(load(rig, KEYS, CHIPS, CHIPS, 500_000))
        server = stack.enter_context(agent(rig, running.segments, running.root, SMALL_HEAP))
        browser = stack.enter_context(chromium())
        end_jobs(rig, server, running.segments, range(JOBS), 1)
        expect("entries in the history", len(json.loads(server.get("/api/v1/history"))["entries"]), JOBS)
        url = f"http://127.0.0.1:{server.connection.port}/"
        times = {
            name: [_seconds(browser, url + address, selector, count) for _ in range(ROUNDS)]
            for name, (address, selector, count) in _VIEWS.items()
        }
    host = f"with {KEYS} keys on {CHIPS} chips and {JOBS:,} entries"
    return [Figure(f"the page's {name} is ready, {host}", SECONDS, each, most=1) for name, each in times.items()]
