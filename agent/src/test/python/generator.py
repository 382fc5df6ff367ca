"""A stand-in for tt-metal's Generator, and for the class that vLLM loads. GENERATOR=old gives the older names."""

from __future__ import annotations

import os
from types import SimpleNamespace
from typing import Any, Callable

import torch
import ttnn

HIFI2 = ttnn.WormholeComputeKernelConfig(math_fidelity=ttnn.MathFidelity.HiFi2)
linear = ttnn.operation("linear", 2000, codes=["MatmulDeviceOperation"])
attention = ttnn.operation("transformer.paged_attention", 300, codes=["SdpaDecodeDeviceOperation"])
sample = ttnn.operation("sampling", 200, codes=["SamplingDeviceOperation"])


class Layer:
    """It has a generator's method, and is none."""

    def __init__(self, mesh: ttnn.MeshDevice) -> None:
        self.weights = ttnn.reshape(ttnn.Tensor((1, 1, 4096, 14336), mesh, ttnn.DataType.BFLOAT8_B))

    def decode_forward(self, x: ttnn.Tensor) -> ttnn.Tensor:
        linear(x, self.weights, compute_kernel_config=HIFI2, shape=(1, 1, x.padded_shape[2], 14336))
        return attention(x)


class Generator:
    def __init__(self, meshes: list[ttnn.MeshDevice]) -> None:
        self.model_args = [SimpleNamespace(model_name="meta-llama/Llama-3.1-8B") for _ in meshes]
        self._meshes = meshes
        self._layers = [Layer(mesh) for mesh in meshes]
        self._traces: dict[Any, ttnn.MeshTraceId] = {}

    def warmup_model_decode(self) -> None:
        for enable_trace in (False, True, True):
            tokens = torch.Tensor([[0]] * 8)
            self.decode_forward(tokens=tokens, start_pos=torch.Tensor([0] * 8), enable_trace=enable_trace)

    def prefill_forward_text(self, tokens: torch.Tensor, prompt_lens: Any = None, enable_trace: bool = True) -> Any:
        self._run("prefill", 0, lambda: self._layers[0].decode_forward(self._input(0, 128)), enable_trace)
        self._input(0, 128).cpu()
        return tokens

    def decode_forward_text(
        self, tokens: torch.Tensor, start_pos: torch.Tensor, enable_trace: bool = True, read_from_device: bool = True
    ) -> Any:
        outputs = [self._input(index, 32) for index in range(len(self._meshes))]
        for index, hidden in enumerate(outputs):
            self._run("decode", index, lambda i=index, x=hidden: self._layers[i].decode_forward(x), enable_trace)
        for index, hidden in enumerate(outputs):
            self._run("sample", index, lambda x=hidden: sample(x), enable_trace)
        return self.process_decode_output_host(self.read_decode_output(outputs)) if read_from_device else outputs

    def read_decode_output(self, tt_out: list[ttnn.Tensor], async_read: bool = False) -> Any:
        copies = [each.cpu(blocking=not async_read) for each in tt_out]
        return (copies, [ttnn.record_event(mesh, 0) for mesh in self._meshes]) if async_read else copies

    def process_decode_output_host(self, tt_out: list[ttnn.Tensor], is_tokens: bool = False) -> torch.Tensor:
        return torch.Tensor([len([each.cpu() for each in tt_out])])

    def _input(self, index: int, rows: int) -> ttnn.Tensor:
        return ttnn.Tensor((1, 1, rows, 4096), self._meshes[index], memory=ttnn.width_sharded(32))

    def _run(self, name: str, index: int, work: Callable[[], object], enable_trace: bool) -> None:
        mesh = self._meshes[index]
        if not enable_trace or (name, index) not in self._traces:
            work()
        if enable_trace and (name, index) not in self._traces:
            self._traces[name, index] = ttnn.begin_trace_capture(mesh, cq_id=0)
            work()
            ttnn.end_trace_capture(mesh, self._traces[name, index], cq_id=0)
        if enable_trace:
            ttnn.execute_trace(mesh, self._traces[name, index], cq_id=0, blocking=False)


if os.environ.get("GENERATOR") != "old":
    Generator.decode_forward = Generator.decode_forward_text
    del Generator.decode_forward_text


class LlamaForCausalLM(Generator):
    def prefill_forward(self, *arguments: Any, **keywords: Any) -> Any:
        return super().prefill_forward_text(*arguments, **keywords)

    def decode_forward(self, *arguments: Any, **keywords: Any) -> Any:
        inherited = getattr(super(), "decode_forward", None) or super().decode_forward_text
        return inherited(*arguments, **keywords)
