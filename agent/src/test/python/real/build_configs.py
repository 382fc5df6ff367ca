"""Runs each piece of code in a JSON list against a real ttnn, which builds its configs and calls no op."""

import json
import re
import sys
from pathlib import Path

import ttnn

WORKERS = "num_workers_per_dram_bank"
has_workers = hasattr(ttnn.MatmulMultiCoreReuseMultiCastDRAMShardedProgramConfig, WORKERS)
codes = json.loads(Path(sys.argv[1]).read_text())
for code in codes:
    names = {"ttnn": ttnn}
    exec(code if has_workers else re.sub(WORKERS + r"=\d,", "", code), names)
    for name in re.findall(r"ttnn\.(\w+)", code):
        assert hasattr(ttnn, name), name
    for field, value in re.findall(r"(in0_block_w|per_core_[MN]|out_\w+_[hw])=(\d+)", code):
        assert getattr(names["program_config"], field) == int(value), code
print("built", len(codes))
