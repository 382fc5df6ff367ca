"""What a real ttnn can do without a card. It is in a folder of its own, so that the stand-in does not hide ttnn."""

import dataclasses
import importlib.metadata
import importlib.util
import re
import sys
from pathlib import Path
from types import SimpleNamespace

if "hooked" in sys.argv:
    for plugin in importlib.metadata.entry_points()["vllm.general_plugins"]:
        plugin.load()()

import torch
import ttnn

VALUES = torch.arange(32 * 64).reshape(1, 1, 32, 64).to(torch.bfloat16)


def results():
    tensor = ttnn.from_torch(VALUES, dtype=ttnn.bfloat16)
    calls = [
        lambda: tensor,
        lambda: ttnn.to_layout(tensor, ttnn.TILE_LAYOUT),
        lambda: ttnn.to_layout(tensor=tensor, layout=ttnn.TILE_LAYOUT),
        lambda: ttnn.reshape(tensor, (1, 1, 64, 32)),
        lambda: ttnn.from_torch(VALUES, dtype=ttnn.float32, layout=ttnn.TILE_LAYOUT),
        lambda: ttnn.to_layout(tensor).cpu(),
        lambda: tensor.cpu(blocking=True),
        lambda: ttnn.event_synchronize("no event"),
    ]
    for call in calls:
        try:
            made = call()
            print("result", made.shape, made.dtype, made.layout, hash(tuple(ttnn.to_torch(made).flatten().tolist())))
        except TypeError as error:
            print("result", str(error).splitlines()[0])
    decode(ttnn.to_layout(tensor, ttnn.TILE_LAYOUT))


def decode(tensor):
    """Real tensors and a real operation, which takes an id as one on a card does."""

    def launch(first, device):
        ttnn._ttnn.fetch_and_increment_device_operation_id()
        return first

    class Generator:
        def decode_forward(self, tokens, start_pos):
            return linear(tensor, device=mesh)

    grid = ttnn.CoreCoord(8, 8)
    mesh = SimpleNamespace(
        get_device_ids=lambda: [0],
        arch=lambda: ttnn.device.Arch.WORMHOLE_B0,
        compute_with_storage_grid_size=lambda: grid,
    )
    linear = dataclasses.replace(ttnn.linear, function=launch)
    ttnn.reshape(tensor, (1, 32, 64))
    import colorsys  # noqa: F401  A model's class comes with a module.

    linear(tensor, device=mesh)
    for position in range(5):
        Generator().decode_forward(torch.zeros(4, 1), torch.tensor([position, position, -1, position]))


def agreement():
    folder = Path(__file__).parents[1] / "ttnn"
    spec = importlib.util.spec_from_file_location("stand_in", folder / "__init__.py")
    stand_in = sys.modules["stand_in"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(stand_in)

    def public(owner):
        return {name for name in dir(owner) if not name.startswith("_")}

    assert set(stand_in.device.Arch.__members__) <= set(ttnn.device.Arch.__members__)
    for name in ("DataType", "Layout", "MathFidelity", "UnaryOpType", "BufferType", "TensorMemoryLayout"):
        ours = getattr(stand_in, name, None) or getattr(stand_in.tensor, name)
        assert set(ours.__members__) <= set(getattr(ttnn, name).__members__), name
    tensor, ours = ttnn.from_torch(VALUES, layout=ttnn.TILE_LAYOUT), stand_in.Tensor((1, 1, 32, 64), None)
    assert public(ours) <= public(tensor)
    assert public(stand_in.MeshDevice) <= public(ttnn.MeshDevice)
    assert public(stand_in.decorators.FastOperation("", print)) <= public(ttnn.add)
    for read in (
        lambda each: (tuple(each.padded_shape), tuple(each.shape), each.volume(), each.dtype.name, each.layout.name),
        lambda each: "HOST" in str(each.storage_type()),
        lambda each: (each.memory_config().buffer_type.name, each.memory_config().memory_layout.name),
        lambda each: each.memory_config().shard_spec,
    ):
        assert read(ours) == read(tensor)
    for name in ("begin_trace_capture", "end_trace_capture", "execute_trace", "release_trace", "event_synchronize"):
        code = getattr(stand_in, name).__code__
        parameters = re.findall(r"(\w+): ", getattr(ttnn, name).__doc__.splitlines()[0])
        assert list(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]) == parameters, name
    assert repr(stand_in.MeshTraceId(3)) == repr(ttnn.MeshTraceId(3))
    assert public(stand_in._ttnn.graph) <= public(ttnn._ttnn.graph)
    configs_are_read()


def configs_are_read():
    from ttcensus._ttnn.describe import call_of

    program = ttnn.MatmulMultiCoreReuseMultiCast1DProgramConfig(
        compute_with_storage_grid_size=(8, 4),
        in0_block_w=2,
        out_subblock_h=1,
        out_subblock_w=1,
        per_core_M=1,
        per_core_N=3,
        fuse_batch=True,
        fused_activation=ttnn.UnaryWithParam(ttnn.UnaryOpType.SILU),
        mcast_in0=True,
    )
    kernel = ttnn.WormholeComputeKernelConfig(math_fidelity=ttnn.MathFidelity.HiFi2, fp32_dest_acc_en=True)
    one_row = ttnn.from_torch(VALUES[:, :, :1], layout=ttnn.TILE_LAYOUT)
    call = call_of("ttnn.linear", [one_row], {"program_config": program, "compute_kernel_config": kernel})
    expected = {"program_config": type(program).__name__, "compute_with_storage_grid_size": "8x4", "in0_block_w": 2}
    expected |= {"per_core_N": 3, "mcast_in0": 1, "fused_activation": "SILU", "fp32_dest_acc_en": 1}
    assert expected.items() <= dict(call.config).items(), call
    assert call.inputs[0].text.endswith(" logical=1x64"), call


globals()[sys.argv[1]]()
