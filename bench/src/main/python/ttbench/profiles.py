"""Synthetic profiles in tt-metal's format: 130 columns, long attributes, and no two lines alike."""

from __future__ import annotations

import random
import sys
from pathlib import Path
from typing import Dict, Tuple

Totals = Dict[str, Tuple[int, int]]
"""By op code, the count and the nanoseconds."""

ENDING = "DeviceOperation"
_OPS = {
    "Matmul": "'transpose_a': 'false'; 'program_config': 'MatmulMultiCoreReuseMultiCastProgramConfig(in0_block_w=4)'",
    "BinaryNg": "'binary_op_type': 'BinaryOpType::ADD'; 'post_activations': '{UnaryWithParam(UnaryOpType::RELU)}'",
    "Unary": "'op_chain': '{UnaryWithParam(op_type=UnaryOpType::SILU;param={})}'; 'fp32_dest_acc_en': 'false'",
    "LayerNorm": "'eps': '1e-05'; 'norm_type': 'LayerNormType::RMSNORM'; 'distributed_norm_stage': 'NOT_DISTRIBUTED'",
    "Reshape": "'recreate_mapping_tensor': 'false'; 'sub_core_grid': 'std::nullopt'",
    "Slice": "'step': 'Shape([1; 1; 1; 1])'; 'use_tensor_args': 'false'",
}
_MEMORY = "MemoryConfig(memory_layout=TensorMemoryLayout::INTERLEAVED;buffer_type=BufferType::DRAM;shard_spec=nullopt)"
_TENSORS = ("INPUT_0", "INPUT_1", "INPUT_2", "INPUT_3", "OUTPUT_0", "OUTPUT_1")
_TENSOR_COLUMNS = (*(f"{axis}_PAD[LOGICAL]" for axis in "WZYX"), "LAYOUT", "DATATYPE", "MEMORY")
_TIMES = 20
_REST = 55
_TITLES = [
    *("OP CODE", "OP TYPE", "GLOBAL CALL COUNT", "DEVICE ID", "ATTRIBUTES", "MATH FIDELITY", "CORE COUNT"),
    *("HOST START TS", "OP TO OP LATENCY [ns]", "DEVICE KERNEL DURATION [ns]"),
    *(f"TIME {i} [ns]" for i in range(_TIMES)),
    *(f"{tensor}_{column}" for tensor in _TENSORS for column in _TENSOR_COLUMNS),
    *("METAL TRACE ID", "METAL TRACE REPLAY SESSION ID", "KERNEL SOURCE"),
    *(f"OTHER {i}" for i in range(_REST)),
]


def _line(call: int, op: str, rows: int, nanos: int) -> str:
    configs = "; ".join(f"'memory_config_{i}': '{_MEMORY}'" for i in range(2 + call % 5))
    tensor = f"1[1],1[1],{rows}[{rows}],4096[4096],TILE,BFLOAT16,DEV_1_DRAM_INTERLEAVED"
    absent = "," * (len(_TENSOR_COLUMNS) - 1)
    sources = "; ".join(f"'ttnn/operations/{op.lower()}/device/kernels/dataflow/part_{i}.cpp'" for i in range(6))
    return ",".join(
        (
            *(op + ENDING, "tt_dnn_device", str(1024 * call), str(call % 8)),
            f"{{{_OPS[op]}; 'output_shape': 'Shape([{rows}; 4096])'; 'seed': '{call}'; {configs}}}",
            *("HiFi2", "64", str(13_000_000_000 + 90_001 * call), str(500 + call % 977), str(nanos)),
            *(str(nanos + i) if i % 3 else "" for i in range(_TIMES)),
            *(tensor, tensor, absent, absent, tensor, absent, "", "", f"[{sources}]"),
            *(str(2000 + i) if i % 2 else "" for i in range(_REST)),
        )
    )


def write(path: Path, size_bytes: int) -> Totals:
    """Deterministic: the same size always gives the same lines."""
    chance = random.Random(1)
    totals: Totals = {}
    with path.open("w") as file:
        written = file.write(",".join(_TITLES) + "\n")
        for call in range(size_bytes):
            if written >= size_bytes:
                break
            op, rows = chance.choice(list(_OPS)), 32 * chance.randint(1, 32)
            nanos = 4000 + 90 * rows + chance.randrange(500)
            written += file.write(_line(call, op, rows, nanos) + "\n")
            count, took = totals.get(op + ENDING, (0, 0))
            totals[op + ENDING] = (count + 1, took + nanos)
    return totals


def write_matmuls(path: Path, count: int, *, with_configs: bool) -> None:
    """Decode matmuls of different depths on a Blackhole, each held back by its narrow block."""
    tensors = ("INPUT_0", "INPUT_1", "OUTPUT_0")
    titles = "OP CODE,OP TYPE,DEVICE ID,DEVICE ARCH,AVAILABLE WORKER CORE COUNT,ATTRIBUTES,MATH FIDELITY,CORE COUNT"
    columns = ",".join(f"{tensor}_{column}" for tensor in tensors for column in _TENSOR_COLUMNS)
    config = "MatmulMultiCoreReuseMultiCast1DProgramConfig(in0_block_w=2;per_core_M=1;per_core_N=1;mcast_in0=1)"
    attributes = f"{{'program_config': '{config if with_configs else 'std::nullopt'}'}}"
    lines = [f"{titles},OP TO OP LATENCY [ns],DEVICE KERNEL DURATION [ns],{columns}"]
    for inner in range(2048, 2048 + 256 * count, 256):
        shapes = ((32, inner, "BFLOAT16"), (inner, 3072, "BFLOAT8_B"), (32, 3072, "BFLOAT16"))
        cells = ",".join(f"1,1,{y},{x},TILE,{kind},DEV_0_DRAM_INTERLEAVED" for y, x, kind in shapes)
        lines.append(f"Matmul,tt_dnn_device,0,blackhole,110,{attributes},HiFi2,96,600,{22 * inner},{cells}")
    path.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write(Path(sys.argv[1]), 10**7)
