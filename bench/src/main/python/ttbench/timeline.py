"""How long the page takes to draw a slow step of a large mesh next to a typical one."""

from __future__ import annotations

from pathlib import Path

from .browser import chromium
from .figures import SECONDS, Figure, expect
from .rig import Rig, run

CHIPS = 32
OPS = 1500
STEPS = 6
ROUNDS = 7
_SLOW_STEP, _SLOW_CHIP, _SLOW_OP = 4, 21, 700
_FAMILIES = ("Matmul", "LayerNorm", "BinaryNg", "Softmax", "Reshape", "Slice")
_TITLES = (
    "OP CODE,OP TYPE,DEVICE ID,OP TO OP LATENCY [ns],DEVICE KERNEL DURATION [ns],"
    "METAL TRACE ID,METAL TRACE REPLAY SESSION ID,ATTRIBUTES,"
    + ",".join(f"{tensor}_0_{axis}_PAD[LOGICAL]" for tensor in ("INPUT", "OUTPUT") for axis in "WZYX")
)
_SHAPE = "1[1],1[1],32[32],4096[4096]"

# The second frame begins only once the first has been painted.
_CHOOSE = """
return (async () => {
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  await frame();
  const began = performance.now();
  document.querySelector("#step-list button").click();
  await frame();
  await frame();
  const seconds = (performance.now() - began) / 1000;
  const canvases = [...document.querySelectorAll("#step canvas")];
  const inked = (canvas) => canvas.getContext("2d").getImageData(0, canvas.height - 6, 9, 1).data.some(Boolean);
  const drawn = canvases.filter(inked).map((canvas) => canvas.ariaLabel);
  return [seconds, drawn, document.querySelector("#chosen-step .op").textContent];
})();
"""


def write_profile(path: Path) -> None:
    """One op of one step stalls."""
    with path.open("w") as file:
        print(_TITLES, file=file)
        for step in range(1, STEPS + 1):
            for chip in range(CHIPS):
                for op in range(OPS):
                    stall = 50_000_000 * ((step, chip, op) == (_SLOW_STEP, _SLOW_CHIP, _SLOW_OP))
                    nanos = 5000 + 4000 * (op % 7) + 10 * chip + stall
                    family = _FAMILIES[op % len(_FAMILIES)]
                    print(f"{family},tt_dnn_device,{chip},800,{nanos},0,{step},{{}},{_SHAPE},{_SHAPE}", file=file)


def timeline(rig: Rig) -> list[Figure]:
    profile, page = rig.disk / "mesh.csv", rig.disk / "mesh.html"
    write_profile(profile)
    run(rig.ttcensus, "report", profile, "--output", page)
    culprit = f"The culprit. {_FAMILIES[_SLOW_OP % len(_FAMILIES)]}, 128 tiles on chip {_SLOW_CHIP}"
    times = []
    with chromium() as browser:
        for _ in range(ROUNDS):
            browser.open(page.as_uri())
            seconds, drawn, words = browser.run(_CHOOSE)
            expect("the timelines", drawn, 2 * [f"Timeline of {CHIPS * OPS:,} ops on {CHIPS} chips"])
            expect("the highlighted op", words.split(":")[0], culprit)
            times.append(seconds)
    return [Figure(f"the page draws two timelines of {CHIPS} chips with {OPS:,} ops", SECONDS, times, most=1)]
