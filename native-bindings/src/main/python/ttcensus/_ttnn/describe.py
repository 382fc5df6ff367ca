"""A call's programs, sized and described as they are in a profile."""

from __future__ import annotations

import math
import re
from typing import Any, Iterable, Mapping, NamedTuple, Sequence

from .._process import Feature
from .names import fused_activations, names_of
from .work import Program

_TILE_SIDE = 32
_MAX_TENSORS = 16
_SIZED_BY_OUTPUT = re.compile("Embedding|Binary|Conv|GridSample|Slice$|Concat$")
_FIRST_INPUTS = ("input_tensor", "input_tensor_a", "input_tensor_b")
_PROGRAM_FIELDS = (
    *("in0_block_w", "per_core_M", "per_core_N", "out_block_h", "out_block_w", "out_subblock_h", "out_subblock_w"),
    *("fuse_batch", "mcast_in0", "gather_in0", "transpose_mcast", "untilize_out", "num_workers_per_dram_bank"),
    *("q_chunk_size", "k_chunk_size"),
)
_KERNEL_FIELDS = ("math_approx_mode", "fp32_dest_acc_en", "packer_l1_acc", "dst_full_sync_en")
_KEYWORDS = ("transpose_b", "is_causal", "use_multicore", "sliding_window_size")

_describing = Feature("ops are not described, so they have no limits or causes")
_fields: dict[tuple[type, tuple[str, ...]], list[str]] = {}


class TensorInfo(NamedTuple):
    """A tensor. `text` describes it in a spec, and `cores` is the number of cores that it is sharded over, or 0."""

    shape: tuple[int, ...]
    text: str
    cores: int


class Call(NamedTuple):
    """All that is known of a call before it runs."""

    name: str
    inputs: tuple[TensorInfo, ...]
    fused: tuple[str, ...]
    transposed: bool
    fidelity: str
    cores: int
    config: tuple[tuple[str, object], ...]


def tensors_in(values: Iterable[Any]) -> list[Any]:
    flat = (each for value in values for each in (value if isinstance(value, (list, tuple)) else (value,)))
    return [each for each in flat if hasattr(each, "padded_shape")][:_MAX_TENSORS]


def inputs_of(arguments: Sequence[Any], keywords: Mapping[str, Any]) -> list[Any]:
    first = [keywords[name] for name in _FIRST_INPUTS if name in keywords]
    rest = [value for name, value in keywords.items() if name not in _FIRST_INPUTS and "output" not in name]
    return tensors_in([*arguments, *first, *rest])


def call_of(name: str, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> Call:
    fidelity, cores, config = _describing.run(_settings, keywords) or ("", 0, ())
    transposed = bool(keywords.get("transpose_a"))
    tensors = tuple(map(describe_tensor, inputs))
    return Call(name, tensors, fused_activations(keywords), transposed, fidelity, cores, config)


def describe_tensor(tensor: Any) -> TensorInfo:
    shape = tuple(map(int, tensor.padded_shape))
    return _describing.run(_describe_fully, tensor, shape) or TensorInfo(shape, "", 0)


def programs_of(
    call: Call, outputs: Sequence[TensorInfo], graphed: Sequence[str], count: int, chip: str
) -> list[Program]:
    """Only the call's main program is sure to have the call's tensors, so only that one gets a spec."""
    names, main = names_of(call.name, call.fused, graphed, count)
    programs = []
    for index, (family, function) in enumerate(names):
        inputs = outputs if index > main >= 0 else call.inputs
        tiles = _tiles_of(family, inputs, call.inputs if index < main else outputs, call.transposed)
        programs.append(Program(family, function, tiles, _spec(call, outputs, chip) if index == main else ""))
    return programs


def _describe_fully(tensor: Any, shape: tuple[int, ...]) -> TensorInfo:
    memory = tensor.memory_config()
    place = f"{memory.buffer_type.name}_{memory.memory_layout.name}"
    shards = memory.shard_spec
    cores = shards.grid.num_cores() if shards is not None and place.startswith("L1") else 0
    text = f"{'x'.join(map(str, shape or (1,)))}:{tensor.dtype.name}:{tensor.layout.name}:{place}"
    rows, columns = (1, 1, *tensor.shape)[-2:]
    if (rows, columns) != (1, 1, *shape)[-2:]:
        text += f" logical={rows}x{columns}"
    return TensorInfo(shape, text, cores)


def _settings(keywords: Mapping[str, Any]) -> tuple[str, int, tuple[tuple[str, object], ...]]:
    config = keywords.get("compute_kernel_config") or keywords.get("compute_config")
    fidelity = getattr(getattr(config, "math_fidelity", None), "name", "")
    grid = keywords.get("core_grid") or getattr(keywords.get("program_config"), "compute_with_storage_grid_size", None)
    settings = _config(keywords, config) if keywords else ()
    return fidelity, getattr(grid, "x", 0) * getattr(grid, "y", 0), settings


def _config(keywords: Mapping[str, Any], kernel: Any) -> tuple[tuple[str, object], ...]:
    """The settings that a profile's attributes would give, by ttnn's names."""
    settings: list[tuple[str, object]] = []
    program = keywords.get("program_config")
    if program is not None:
        settings.append(("program_config", type(program).__name__))
        grid = getattr(program, "compute_with_storage_grid_size", None)
        if grid is not None:
            settings.append(("compute_with_storage_grid_size", f"{grid.x}x{grid.y}"))
        settings += _numbers(program, _PROGRAM_FIELDS)
        activation = getattr(program, "fused_activation", None)
        if activation is not None:
            settings.append(("fused_activation", getattr(getattr(activation, "op_type", None), "name", "other")))
        if kernel is not None:
            settings += _numbers(kernel, _KERNEL_FIELDS)
    if keywords.get("global_cb") is not None:
        settings.append(("global_cb", 1))
    settings += [(name, int(keywords[name])) for name in _KEYWORDS if isinstance(keywords.get(name), int)]
    return tuple(settings)


def _numbers(config: Any, names: tuple[str, ...]) -> list[tuple[str, object]]:
    values = ((name, getattr(config, name, None)) for name in _fields_of(config, names))
    return [(name, int(value)) for name, value in values if isinstance(value, int)]


def _fields_of(config: Any, names: tuple[str, ...]) -> Sequence[str]:
    """Looking up a field that a class lacks is slow, so each class is asked once."""
    kind = (type(config), names)
    if kind not in _fields:
        _fields[kind] = [name for name in names if hasattr(config, name)]
    return _fields[kind]


def _spec(call: Call, outputs: Sequence[TensorInfo], chip: str) -> str:
    if not _describing.works:
        return ""
    cores = call.cores or max((each.cores for each in (*call.inputs[:1], *outputs[:1])), default=0)
    words = [*(f"in={each.text}" for each in call.inputs), *(f"out={each.text}" for each in outputs)]
    words += [f"cores={cores}" * (cores > 0), f"fidelity={call.fidelity}" * bool(call.fidelity)]
    words += [f"config.{name}={value}" for name, value in call.config]
    return " ".join(filter(None, [*words, "transpose_a=1" * call.transposed, chip]))


def _tiles_of(family: str, inputs: Sequence[TensorInfo], outputs: Sequence[TensorInfo], transposed: bool) -> int | None:
    if "Matmul" in family and inputs and outputs:
        return _tiles(outputs[0]) * _tiles_along((1, 1, *inputs[0].shape)[-2 if transposed else -1])
    sizing = (*outputs, *inputs) if _SIZED_BY_OUTPUT.search(family) else (*inputs, *outputs)
    return _tiles(sizing[0]) if sizing else None


def _tiles(tensor: TensorInfo) -> int:
    shape = (1, 1, *tensor.shape)
    return math.prod(shape[:-2]) * _tiles_along(shape[-2]) * _tiles_along(shape[-1])


def _tiles_along(size: int) -> int:
    return -(-size // _TILE_SIDE)
