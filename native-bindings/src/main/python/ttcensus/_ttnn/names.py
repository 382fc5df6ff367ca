"""The families and functions of a call's programs, as a profile names them."""

from __future__ import annotations

import functools
import re
from typing import Any, Mapping, Sequence

from .._process import Feature

_OP_TYPE = re.compile(r"OpType(?:\.|::)(\w+)")
_OP_CODE = re.compile(r"([A-Z]\w*?)(?:DeviceOperation|Operation|Op)?")
_FUSED = ("activation", "activations", "input_tensor_a_activations", "input_tensor_b_activations")

# A graph does not name an elementwise op's function. These tables also name common families when there is no graph.
_BINARY = {"subtract": "sub", "multiply": "mul", "divide": "div"}
_NAMES = {
    "linear": ("Matmul", ""),
    "rms_norm": ("LayerNorm", ""),
    "embedding": ("Embeddings", ""),
    "scaled_dot_product_attention": ("SDPA", ""),
    "chunked_scaled_dot_product_attention": ("SDPA", ""),
    "scaled_dot_product_attention_decode": ("SdpaDecode", ""),
    "paged_scaled_dot_product_attention_decode": ("SdpaDecode", ""),
    "nlp_create_qkv_heads_decode": ("NLPCreateQKVHeadsDecode", ""),
    "nlp_concat_heads_decode": ("NLPConcatHeadsDecode", ""),
    **{name: ("BinaryNg", function) for name, function in _BINARY.items()},
    **{name: ("BinaryNg", name) for name in ("add", "sub", "mul", "div", "rsub", "eq", "ne", "gt", "ge", "lt", "le")},
    **{name: ("BinaryNg", name) for name in ("maximum", "minimum", "logical_and", "logical_or", "logical_xor")},
    **{name: ("Unary", name) for name in ("relu", "gelu", "silu", "sigmoid", "tanh", "softplus", "exp", "log")},
    **{name: ("Unary", name) for name in ("sqrt", "rsqrt", "square", "neg", "abs", "sin", "cos")},
}


class Graphs:
    """Finds a call's ops with ttnn's graph capture. A capture takes milliseconds, so each call is captured once."""

    def __init__(self, ttnn: Any) -> None:
        self._others = 0
        self._is_open = False
        self._feature = Feature("ops are named after their Python calls, and may differ from a profile's")
        # Not ttnn.graph, whose newer releases log a warning at each capture and record every op's arguments.
        self._graph: Any = getattr(getattr(ttnn, "_ttnn", None), "graph", None)
        self._begin: Any = getattr(self._graph, "begin_graph_capture", None)
        self._end: Any = getattr(self._graph, "end_graph_capture", None)

    def count_other(self, change: int) -> None:
        """The program has begun (+1) or ended (-1) a graph capture of its own, which the adapter must not disturb."""
        self._others = max(0, self._others + change)

    def begin(self, tensor: Any) -> bool:
        if getattr(tensor, "tensor_id", 0) is None:
            self._feature.fail("this ttnn would log a warning for each tensor in a graph")
        return self._feature.run(self._try_to_begin) or False

    def end(self) -> list[str]:
        """The families, in order."""
        self._is_open = False
        try:
            nodes = [node for node in self._end() if node["node_type"] == "function_start"]
            return [code[1] for code in (_OP_CODE.fullmatch(node["params"]["name"]) for node in nodes) if code]
        except Exception as error:
            self._feature.fail(error)
            return []

    def _try_to_begin(self) -> bool:
        graph = self._graph
        if self._is_open or self._others > 0 or getattr(graph, "is_graph_capture_active", bool)():
            return False
        self._begin(graph.RunMode.NORMAL)
        self._is_open = True
        return True


def fused_activations(keywords: Mapping[str, Any]) -> tuple[str, ...]:
    values = [keywords[keyword] for keyword in _FUSED if keywords.get(keyword) is not None]
    values.append(getattr(keywords.get("program_config"), "fused_activation", None))
    names = ([value] if isinstance(value, str) else _OP_TYPE.findall(repr(value)) for value in values)
    return tuple(name.lower() for listed in names for name in listed if name)


def names_of(call: str, fused: Sequence[str], graphed: Sequence[str], count: int) -> tuple[list[tuple[str, str]], int]:
    """Each program's family and function, and the index of the call's main program, or -1 if that is not known."""
    family, function = _called(call)
    if len(graphed) != count:
        graphed = [family] if count == 1 else ["Matmul", "Unary"] if (family, count) == ("Matmul", 2) and fused else []
    if not graphed:
        prefix = "+".join(filter(None, [function, *fused]))
        return [(family, f"{prefix}{':' * bool(prefix)}{number + 1}of{count}") for number in range(count)], -1
    main = 0 if count == 1 else next((i for i, name in enumerate(graphed) if name.lower() == family.lower()), -1)
    names = [(name, "") for name in graphed]
    if fused and main < count - 1 and graphed[-1] == "Unary":
        names[-1], fused = ("Unary", "+".join(fused)), ()
    if main >= 0:
        own = function or (_bare(call) if graphed[main].startswith(("Unary", "Binary")) else "")
        names[main] = (graphed[main], "+".join(filter(None, [own, *fused])))
    return names, main


def _bare(call: str) -> str:
    return call.rpartition(".")[2].strip("_")


@functools.lru_cache(maxsize=None)
def _called(call: str) -> tuple[str, str]:
    return _NAMES.get(_bare(call)) or ("".join(word.capitalize() for word in _bare(call).split("_")), "")
