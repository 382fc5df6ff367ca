// Inter-token latency against throughput, with a point for each number of users that was seen.
import { Chart, withinReach } from "page/chart.js";
import { count, number, shortTime, time } from "page/units.js";

const LABEL_PIXELS = 22;

/** @typedef {{ id: string, words: string, users: number, throughput: number, p50: number, p99: number }} Load */

/** @param {AtLoad} load @returns {Load} */
function pointOf({
  users,
  count: waits,
  throughputTokensPerSecond: throughput,
  p50Seconds: p50 = 0,
  p99Seconds: p99 = 0,
}) {
  const words = `${count(users, "user")}: ${number(throughput)} tokens a second; p50 ${time(p50)}, p99 ${time(p99)}, over ${count(waits, "wait")}`;
  return { id: String(users), words, users, throughput, p50, p99 };
}

/** Round figures on a logarithmic axis: 1, 2 and 5 of each decade, or fewer over a wide range. @param {number} least @param {number} most */
function ticks(least, most) {
  const digits = most - least > 2.4 ? [1] : [1, 2, 5];
  return Array.from({ length: Math.ceil(most) - Math.floor(least) }, (_, decade) => Math.floor(least) + decade)
    .flatMap((decade) => digits.map((digit) => decade + Math.log10(digit)))
    .filter((tick) => tick >= least && tick <= most);
}

export class Curve {
  /** @type {Load[]} */
  #loads = [];
  /** @type {Chart<Load>} */
  #chart;

  /** @param {HTMLElement} frame */
  constructor(frame) {
    const distance = (/** @type {Load} */ load, /** @type {number} */ x, /** @type {number} */ y) =>
      Math.min(
        ...[load.p50, load.p99].map((seconds) => {
          const [left, top] = this.#place(load, seconds);
          return Math.hypot(left - x, top - y);
        }),
      );
    this.#chart = new Chart(frame, {
      range: (axis) => this.#range(axis),
      draw: (pen) => {
        this.#drawLine(pen, "p99", "--caution");
        this.#drawLine(pen, "p50", "--accent");
        this.#drawLabels(pen);
      },
      nearest: (x, y) => withinReach(this.#loads, (load) => distance(load, x, y)),
      labelX: number,
      labelY: (exponent) => shortTime(Number((10 ** exponent).toPrecision(1))),
      axisY: { splits: (_, __, least, most) => ticks(least, most) },
    });
  }

  /** @param {AtLoad[]} loads the fewest users first */
  update(loads) {
    this.#loads = loads.map(pointOf).filter((load) => load.p50 > 0);
    this.#chart.update(this.#loads);
  }

  /** Latency is on a logarithmic axis, or a high p99 would flatten p50. @param {"x" | "y"} axis @returns {[number, number]} */
  #range(axis) {
    const loads = this.#loads;
    if (loads.length === 0) {
      return [0, 1];
    }
    return axis === "x"
      ? [0, 1.1 * Math.max(...loads.map((load) => load.throughput)) || 1]
      : [
          Math.log10(Math.min(...loads.map((load) => load.p50)) / 1.7),
          Math.log10(1.9 * Math.max(...loads.map((load) => load.p99))),
        ];
  }

  /** @param {Load} load @param {number} seconds */
  #place(load, seconds) {
    return this.#chart.place(load.throughput, Math.log10(seconds));
  }

  /** @param {CanvasRenderingContext2D} pen @param {"p50" | "p99"} percentile @param {string} colour */
  #drawLine(pen, percentile, colour) {
    const chart = this.#chart;
    pen.strokeStyle = pen.fillStyle = chart.colour(colour);
    pen.lineWidth = 1.5 * devicePixelRatio;
    pen.beginPath();
    this.#loads.forEach((load) => pen.lineTo(...this.#place(load, load[percentile])));
    pen.stroke();
    for (const load of this.#loads) {
      const radius = devicePixelRatio * (load === chart.cursor.chosen ? 6 : 3);
      pen.beginPath();
      pen.arc(...this.#place(load, load[percentile]), radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  /** The numbers of users, where they do not crowd each other. @param {CanvasRenderingContext2D} pen */
  #drawLabels(pen) {
    pen.fillStyle = this.#chart.colour("--ink");
    pen.font = `${11 * devicePixelRatio}px system-ui, sans-serif`;
    pen.textAlign = "center";
    pen.textBaseline = "bottom";
    /** @type {number[]} */
    const taken = [];
    for (const load of this.#loads.toReversed()) {
      const [x, y] = this.#place(load, load.p99);
      if (taken.every((other) => Math.abs(other - x) > LABEL_PIXELS * devicePixelRatio)) {
        taken.push(x);
        pen.fillText(String(load.users), x, y - 5 * devicePixelRatio);
      }
    }
  }
}
