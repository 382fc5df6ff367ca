#!/usr/bin/env python3
"""Puts a mixed load on a vLLM server, and checks ttcensus's figures against the server's and the clients' own.

Nothing else may use the server meanwhile. It exits with 1 if a figure disagrees, and with 2 if it cannot run.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import random
import re
import sys
import threading
import time
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

TIMEOUT_SECONDS = 300
SETTLING_SECONDS = 20
LATENCY = "vllm:inter_token_latency_seconds"
OLDER_LATENCY = "vllm:time_per_output_token_seconds"


class Totals(NamedTuple):
    tokens: float
    waits: float
    seconds: float

    def since(self, earlier: Totals) -> Totals:
        return Totals(*(now - then for now, then in zip(self, earlier)))


class Census(NamedTuple):
    totals: Totals
    prefill_seconds: float
    buckets: Counter[float]


def request(url: str, body: object = None, *, key: str = "") -> Any:
    headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {key}"} if key else {})}
    data = None if body is None else json.dumps(body).encode()
    return urllib.request.urlopen(urllib.request.Request(url, data, headers), timeout=TIMEOUT_SECONDS)


def server_totals(server: str) -> Totals:
    with request(f"{server}/metrics") as response:
        text = response.read().decode()
    latency = LATENCY if f"{LATENCY}_count" in text else OLDER_LATENCY
    names = ("vllm:generation_tokens_total", f"{latency}_count", f"{latency}_sum")
    return Totals(*(sum(map(float, re.findall(rf"(?m)^{name}(?:{{.*}})? (\S+)", text))) for name in names))


def agent_census(agent: str, name: str | None) -> Census:
    with request(f"{agent}/api/v1/census") as response:
        workloads = [each for each in json.load(response)["workloads"] if name in (None, each["name"])]
    loads = [load for each in workloads for load in each.get("stepDetails", {}).get("waits", {}).get("loads", ())]
    phases = [phase for load in loads for phase in load["phases"]]
    buckets: Counter[float] = Counter()
    for bucket in (bucket for load in loads for bucket in load["buckets"]):
        buckets[bucket.get("upToSeconds", math.inf)] += bucket["count"]
    tokens = sum(each.get("deliveredTokens", 0) for each in workloads)
    totals = Totals(tokens, sum(buckets.values()), sum(phase["seconds"] for phase in phases))
    return Census(totals, sum(phase["seconds"] for phase in phases if phase["phase"] == "prefill"), buckets)


def percentile(counts: Counter[float], share: float) -> float:
    rank = math.ceil(share * sum(counts.values()))
    for value in sorted(counts):
        rank -= counts[value]
        if rank <= 0:
            return value
    return math.nan


def load_server(options: argparse.Namespace) -> Counter[float]:
    """Some users decode without a break, while long prompts arrive. Returns the clients' waits for their tokens."""
    key = os.environ.get("OPENAI_API_KEY", "")
    with request(f"{options.server}/v1/models", key=key) as response:
        model = json.load(response)["data"][0]["id"]
    waits: list[float] = []
    over = threading.Event()

    def complete(prompt_tokens: int, tokens: int) -> None:
        # A new prompt each time, which no prefix cache holds.
        prompt = random.choices(range(10, 500), k=prompt_tokens)
        body = {"model": model, "prompt": prompt, "max_tokens": tokens, "stream": True, "ignore_eos": True}
        with request(f"{options.server}/v1/completions", body, key=key) as stream:
            times = [time.monotonic() for line in stream if line.startswith(b"data: {")]
        waits.extend(later - earlier for earlier, later in zip(times, times[1:]))

    def keep_asking(prompt_tokens: int, tokens: int, pause_seconds: float) -> None:
        while not over.wait(pause_seconds):
            complete(prompt_tokens, tokens)

    with ThreadPoolExecutor(options.users + 1) as pool:
        clients = [pool.submit(keep_asking, 64, 100 + 20 * user, 0.01) for user in range(options.users)]
        clients.append(pool.submit(keep_asking, options.prompt_tokens, 8, 0.5))
        try:
            time.sleep(options.seconds)
        finally:
            over.set()
    for client in clients:
        client.result()
    return Counter(waits)


def check(options: argparse.Namespace) -> bool:
    server_before, before = server_totals(options.server), agent_census(options.agent, options.workload)
    clients = load_server(options)
    deadline = time.monotonic() + SETTLING_SECONDS
    while True:
        server = server_totals(options.server).since(server_before)
        after = agent_census(options.agent, options.workload)
        ours = after.totals.since(before.totals)
        if ours[:2] == server[:2] or time.monotonic() > deadline:
            break
        time.sleep(0.5)
    if not ours.waits or not server.waits:
        raise LookupError(
            f"vLLM counted {server.tokens:.0f} tokens, and the agent {ours.tokens:.0f}: is the wheel installed in the"
            " server's Python, and does the agent see its segments?"
        )
    buckets = after.buckets - before.buckets
    rows = [
        ("delivered tokens", ours.tokens, "vLLM", server.tokens, 0.0),
        ("mean latency, ms", 1e3 * ours.seconds / ours.waits, "vLLM", 1e3 * server.seconds / server.waits, 0.02),
        ("p99 latency, ms", 1e3 * percentile(buckets, 0.99), "clients", 1e3 * percentile(clients, 0.99), 0.1),
    ]
    agreed = [abs(own - other) <= tolerance * other for _, own, _, other, tolerance in rows]
    for (figure, own, source, other, tolerance), agrees in zip(rows, agreed):
        verdict = "agrees" if agrees else "DISAGREES"
        print(f"{figure:17} ttcensus {own:<9.6g} {source:7} {other:<9.6g} {verdict} (within {tolerance:.0%})")
    median = percentile(buckets, 0.5)
    tail = sum((seconds - median) * count for seconds, count in buckets.items() if seconds > median)
    prefill = after.prefill_seconds - before.prefill_seconds
    print(f"Users waited {tail:.1f} s beyond the median of {1e3 * median:.1f} ms, and {prefill:.1f} s behind prefills.")
    return all(agreed)


def address(text: str) -> str:
    return (text if "://" in text else f"http://{text}").rstrip("/")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="OPENAI_API_KEY is sent to the server, if it is set.")
    parser.add_argument("server", type=address, help="vLLM's URL, such as http://localhost:8000")
    parser.add_argument("--agent", type=address, default="localhost:10400", help="by default %(default)s")
    parser.add_argument("--workload", help="the server's workload, if the agent sees several servers")
    parser.add_argument("--seconds", type=float, default=30, help="how long new requests come, by default %(default)s")
    parser.add_argument("--users", type=int, default=8, help="who decode without a break, by default %(default)s")
    parser.add_argument("--prompt-tokens", type=int, default=1500, help="of a long prompt, by default %(default)s")
    try:
        return 0 if check(parser.parse_args()) else 1
    except (OSError, LookupError, ValueError) as error:
        print(f"cannot check: {getattr(error, 'url', '')} {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
