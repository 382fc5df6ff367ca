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

_describing = Feature("ops are not described, so they have no limits or causes")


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


def tensors_in(values: Iterable[Any]) -> list[Any]:
    flat = (each for value in values for each in (value if isinstance(value, (list, tuple)) else (value,)))
    return [each for each in flat if hasattr(each, "padded_shape")][:_MAX_TENSORS]


def inputs_of(arguments: Sequence[Any], keywords: Mapping[str, Any]) -> list[Any]:
    first = [keywords[name] for name in _FIRST_INPUTS if name in keywords]
    rest = [value for name, value in keywords.items() if name not in _FIRST_INPUTS and "output" not in name]
    return tensors_in([*arguments, *first, *rest])


def call_of(name: str, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> Call:
    fidelity, cores = _describing.run(_settings, keywords) or ("", 0)
    transposed = bool(keywords.get("transpose_a"))
    return Call(name, tuple(map(describe_tensor, inputs)), fused_activations(keywords), transposed, fidelity, cores)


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
    return TensorInfo(
        shape, f"{'x'.join(map(str, shape or (1,)))}:{tensor.dtype.name}:{tensor.layout.name}:{place}", cores
    )


def _settings(keywords: Mapping[str, Any]) -> tuple[str, int]:
    config = keywords.get("compute_kernel_config") or keywords.get("compute_config")
    fidelity = getattr(getattr(config, "math_fidelity", None), "name", "")
    grid = keywords.get("core_grid") or getattr(keywords.get("program_config"), "compute_with_storage_grid_size", None)
    return fidelity, getattr(grid, "x", 0) * getattr(grid, "y", 0)


def _spec(call: Call, outputs: Sequence[TensorInfo], chip: str) -> str:
    if not _describing.works:
        return ""
    cores = call.cores or max((each.cores for each in (*call.inputs[:1], *outputs[:1])), default=0)
    words = [*(f"in={each.text}" for each in call.inputs), *(f"out={each.text}" for each in outputs)]
    words += [f"cores={cores}" * (cores > 0), f"fidelity={call.fidelity}" * bool(call.fidelity)]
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
