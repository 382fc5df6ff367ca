"""A stand-in for one of vLLM's workers. It knows nothing of ttcensus.

It prints "ready", and serves two requests once it has read a line. Then it prints each decode period as JSON: its
start, its end and its tokens. READ is "async", "sync" or "split", and with HANG the first result never comes.
"""

from __future__ import annotations

import concurrent.futures
import ctypes
import importlib.metadata
import json
import os
import sys
import time
from typing import Any

STEPS = 60
READ = os.environ.get("READ", "async")


def load_general_plugins() -> None:
    for distribution in importlib.metadata.distributions():
        for entry in distribution.entry_points:
            if entry.group == "vllm.general_plugins":
                entry.load()()


load_general_plugins()

import ttnn  # noqa: E402

meshes = [ttnn.MeshDevice(0), ttnn.MeshDevice(1)]

import torch  # noqa: E402
from generator import LlamaForCausalLM  # noqa: E402

model = LlamaForCausalLM(meshes)
reader = concurrent.futures.ThreadPoolExecutor(1)


def finalize(output: Any, events: list[Any]) -> None:
    if "HANG" in os.environ:
        ctypes.PyDLL(None).pause()  # As ttnn's waits do, it holds the interpreter's lock.
    for event in events:
        ttnn.event_synchronize(event)
    model.process_decode_output_host(output, is_tokens=True)


def decode(users: int, prompt: int) -> tuple[float, float, int]:
    model.prefill_forward(tokens=torch.Tensor([[0] * 128] * users), prompt_lens=[prompt] * users)
    start, previous = time.time(), None
    for position in range(prompt, prompt + STEPS):
        positions = torch.Tensor([position] * users + [-1] * (8 - users))
        tokens = torch.Tensor([[0]] * 8)
        output = model.decode_forward(tokens=tokens, start_pos=positions, read_from_device=READ == "sync")
        if READ == "split":
            model.process_decode_output_host(model.read_decode_output(output))
        elif READ == "async":
            submitted = reader.submit(finalize, *model.read_decode_output(output, async_read=True))
            if previous:
                previous.result()
            previous = submitted
    if previous:
        previous.result()
    return start, time.time(), users * STEPS


def warmup_model() -> None:
    model.prefill_forward(tokens=torch.Tensor([[0] * 128]), prompt_lens=[128])
    model.warmup_model_decode()


warmup_model()
print("ready", flush=True)
sys.stdin.readline()
periods = [decode(5, 100)]
time.sleep(1.2)
periods.append(decode(3, 20))
print(json.dumps(periods), flush=True)
sys.stdin.read()
# The last op's record would otherwise wait for a launch that never comes.
ttnn.synchronize_device(meshes[0])
