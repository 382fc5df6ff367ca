"""A ttnn call's family, function and tiles, named and counted as they are in a profile."""

from __future__ import annotations

import functools
import math
import re
from typing import Any, Iterable, Mapping, NamedTuple

_TILE_SIDE = 32
_SIZED_BY_OUTPUT = re.compile("Embedding|Binary|Conv|GridSample|Slice$|Concat$")
_OP_TYPE = re.compile(r"OpType(?:\.|::)(\w+)")
_FUSED = ("activation", "activations", "input_tensor_a_activations", "input_tensor_b_activations")

# Python knows the call's name and not the profiler's OP CODE. These are the common calls for which the two differ.
_BINARY = {"subtract": "sub", "multiply": "mul", "divide": "div"}
_NAMES = {
    "linear": ("Matmul", ""),
    "rms_norm": ("LayerNorm", ""),
    "embedding": ("Embeddings", ""),
    **{name: ("BinaryNg", function) for name, function in _BINARY.items()},
    **{name: ("BinaryNg", name) for name in ("add", "sub", "mul", "div", "rsub", "eq", "ne", "gt", "ge", "lt", "le")},
    **{name: ("BinaryNg", name) for name in ("maximum", "minimum", "logical_and", "logical_or", "logical_xor")},
    **{name: ("Unary", name) for name in ("relu", "gelu", "silu", "sigmoid", "tanh", "softplus", "exp", "log")},
    **{name: ("Unary", name) for name in ("sqrt", "rsqrt", "square", "neg", "abs", "sin", "cos")},
}


class Row(NamedTuple):
    family: str
    function: str
    tiles: int


def first_tensor(arguments: Iterable[Any], keywords: Mapping[str, Any]) -> Any:
    """Input 0, or None."""
    for named in ("input_tensor", "input_tensor_a"):
        if named in keywords:
            return _find_tensor((keywords[named],))
    tensor = _find_tensor(arguments)
    return _find_tensor(keywords.values()) if tensor is None else tensor


def row_of(name: str, source: Any, keywords: Mapping[str, Any], result: Any) -> Row:
    family, function = _names(name)
    fused = [activation for keyword in _FUSED if keyword in keywords for activation in _activations(keywords[keyword])]
    if fused:
        function = "+".join([function, *fused] if function else fused)
    output = _find_tensor((result,))
    if "Matmul" in family and source is not None and output is not None:
        inner = _shape(source)[-2 if keywords.get("transpose_a") else -1]
        return Row(family, function, _tiles(output) * _tiles_along(inner))
    first, second = (output, source) if _SIZED_BY_OUTPUT.search(family) else (source, output)
    sizing = second if first is None else first
    return Row(family, function, 0 if sizing is None else _tiles(sizing))


def rows_of_programs(row: Row, programs: int) -> list[Row]:
    """The programs of one call do different work, so each has a row of its own: ``1of2``, ``2of2``."""
    if programs == 1:
        return [row]
    prefix = row.function + ":" if row.function else ""
    return [row._replace(function=f"{prefix}{number + 1}of{programs}") for number in range(programs)]


@functools.lru_cache(maxsize=None)
def _names(qualified_name: str) -> tuple[str, str]:
    name = qualified_name.rpartition(".")[2].strip("_")
    return _NAMES.get(name) or ("".join(word.capitalize() for word in name.split("_")), "")


def _activations(value: Any) -> list[str]:
    names = [value] if isinstance(value, str) else _OP_TYPE.findall(repr(value))
    return [name.lower() for name in names if name]


def _find_tensor(values: Iterable[Any]) -> Any:
    for value in values:
        candidate = value[0] if isinstance(value, (list, tuple)) and value else value
        if hasattr(candidate, "padded_shape"):
            return candidate
    return None


def _shape(tensor: Any) -> tuple[int, ...]:
    return (1, 1, *tensor.padded_shape)


def _tiles(tensor: Any) -> int:
    shape = _shape(tensor)
    return math.prod(shape[:-2]) * _tiles_along(shape[-2]) * _tiles_along(shape[-1])


def _tiles_along(size: int) -> int:
    return -(-size // _TILE_SIDE)
