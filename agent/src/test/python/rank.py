"""Runs an op on a mesh of as many chips as its first argument says. It first opens the files that follow, as nodes."""

import os
import sys

import ttnn

for node in sys.argv[2:]:
    os.open(node, os.O_RDONLY)
mesh = ttnn.MeshDevice(*range(int(sys.argv[1])))
ttnn.add(ttnn.Tensor((1, 1, 32, 64), mesh))
ttnn.synchronize_device(mesh)
