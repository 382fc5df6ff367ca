"""A headless Chromium, driven over WebDriver's HTTP protocol."""

from __future__ import annotations

import json
import os
import re
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Iterator

from .figures import BenchError

_OPTIONS = (
    *("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--window-size=1360,1200", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def _call(url: str, body: object, method: str = "POST") -> Any:
    try:
        with _DIRECT.open(urllib.request.Request(url, json.dumps(body).encode(), method=method)) as reply:
            return json.load(reply)["value"]
    except urllib.error.HTTPError as refusal:
        raise BenchError(f"the browser failed: {json.load(refusal)['value']['message']}") from None


@dataclass(frozen=True)
class Browser:
    session: str

    def open(self, url: str) -> None:
        _call(f"{self.session}/url", {"url": url})

    def run(self, script: str) -> Any:
        """Returns the script's result, after awaiting it if it is a promise."""
        return _call(f"{self.session}/execute/sync", {"script": script, "args": []})


@contextmanager
def chromium() -> Iterator[Browser]:
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            announced = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or ())
            port = next(filter(None, announced), None)
            if port is None:
                raise BenchError("chromedriver did not start")
            sessions = f"http://127.0.0.1:{port[1]}/session"
            options = {"args": [*_OPTIONS, *(["--no-sandbox"] if os.getuid() == 0 else [])]}
            started = _call(sessions, {"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}})
            browser = Browser(f"{sessions}/{started['sessionId']}")
            try:
                yield browser
            finally:
                _call(browser.session, {}, "DELETE")
        finally:
            driver.terminate()
