"""A profile's ops, counted and summed by name and shape with pandas. Prints each name's count and nanoseconds."""

import json
import sys

import pandas

DURATION = "DEVICE KERNEL DURATION [ns]"
SHAPES = [f"{tensor}_0_{axis}_PAD[LOGICAL]" for tensor in ("INPUT", "OUTPUT") for axis in "WZYX"]

ops = pandas.read_csv(sys.argv[1], usecols=["OP CODE", "OP TYPE", "DEVICE ID", "ATTRIBUTES", DURATION, *SHAPES])
rows = ops[ops["OP TYPE"] == "tt_dnn_device"].groupby(["OP CODE", *SHAPES])[DURATION].agg(["count", "sum"])
print(
    json.dumps({name: [int(row["count"]), int(row["sum"])] for name, row in rows.groupby("OP CODE").sum().iterrows()})
)
