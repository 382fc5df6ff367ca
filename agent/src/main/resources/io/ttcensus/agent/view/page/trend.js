// The mean inter-token latency over time, as bars that are divided by phase.
import { Chart, withinReach } from "page/chart.js";
import { count, moment, sum, time } from "page/units.js";

export const PHASES = /** @type {const} */ (["decode", "prefill", "unscheduled", "host"]);

const MIN_SLICES_SHOWN = 30;
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 21600, 43200];

/** @typedef {{ id: string, words: string, start: number, parts: number[] }} Bar */

/** @param {LatencySlice} slice @returns {Bar} */
function barOf(slice) {
  const parts = PHASES.map((phase) => slice[`${phase}Seconds`] / slice.count);
  const phases = PHASES.flatMap((phase, at) => (parts[at] > 0 ? `${phase} ${time(parts[at])}` : [])).join(", ");
  const words = `${moment(slice.at).slice(11, -4)}: ${time(sum(parts))} over ${count(slice.count, "wait")}; ${phases}`;
  return { id: slice.at, words, start: Date.parse(slice.at) / 1000, parts };
}

export class Trend {
  /** @type {Bar[]} */
  #bars = [];
  #sliceSeconds = 1;
  /** @type {Chart<Bar>} */
  #chart;

  /** @param {HTMLElement} frame */
  constructor(frame) {
    this.#chart = new Chart(frame, {
      range: (axis) => this.#range(axis),
      draw: (pen) => this.#draw(pen),
      nearest: (x) =>
        withinReach(this.#bars, (bar) => Math.abs(this.#chart.place(bar.start + this.#sliceSeconds / 2, 0)[0] - x)),
      labelX: (seconds) => new Date(1000 * seconds).toISOString().slice(11, 19),
      axisX: { incrs: CLOCK_STEPS, space: 70 },
    });
  }

  /** @param {LatencyTrend} trend */
  update({ sliceSeconds, slices }) {
    this.#sliceSeconds = sliceSeconds;
    this.#bars = slices.map(barOf);
    this.#chart.update(this.#bars);
  }

  /** @param {"x" | "y"} axis @returns {[number, number]} */
  #range(axis) {
    if (axis === "y") {
      return [0, 1.1 * Math.max(0, ...this.#bars.map((bar) => sum(bar.parts))) || 1];
    }
    const first = this.#bars.at(0)?.start ?? 0;
    const end = (this.#bars.at(-1)?.start ?? 0) + this.#sliceSeconds;
    return [first, Math.max(end, first + MIN_SLICES_SHOWN * this.#sliceSeconds)];
  }

  /** @param {CanvasRenderingContext2D} pen */
  #draw(pen) {
    const chart = this.#chart;
    const colours = PHASES.map((phase) => chart.colour(`--${phase}`));
    for (const bar of this.#bars) {
      const [left, floor] = chart.place(bar.start, 0);
      const width = chart.place(bar.start + this.#sliceSeconds, 0)[0] - left;
      const inked = width > 4 * devicePixelRatio ? width - devicePixelRatio : width;
      let reached = floor;
      bar.parts.forEach((_, at) => {
        const top = chart.place(bar.start, sum(bar.parts.slice(0, at + 1)))[1];
        pen.fillStyle = colours[at];
        pen.fillRect(left, top, inked, reached - top);
        reached = top;
      });
      if (bar === chart.cursor.chosen) {
        pen.strokeStyle = chart.colour("--ink");
        pen.lineWidth = 1.5 * devicePixelRatio;
        pen.strokeRect(left, reached, inked, floor - reached);
      }
    }
  }
}
