// Points and their fitted line, on uPlot's axes.
import { el, show } from "page/dom.js";
import { count, time } from "page/units.js";

const PLOT_HEIGHT = 170;
const LINE_PIECES = 64;
const REACH_PIXELS = 28;
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** @typedef {{ name: string, tiles: number, seconds: number, ops: number, replayed: boolean }} Point */

/** @param {Row} row @returns {Point[]} */
export function pointsOf(row) {
  if (row.tiles === undefined) {
    return [];
  }
  const place = { name: `${row.function}/${row.tiles}`, tiles: row.tiles };
  return [
    { ...place, seconds: row.meanSeconds ?? 0, ops: row.ops, replayed: false },
    { ...place, seconds: row.recoveredSeconds / row.recoveredOps, ops: row.recoveredOps, replayed: true },
  ].filter((point) => point.ops > 0);
}

export class Plot {
  /** @type {Point[]} */
  #points = [];
  /** @type {Fit | undefined} */
  #fit;
  #logarithmic = false;
  #readout = el("div.readout");
  #frame;
  #chart;
  #resizing;

  /** @param {HTMLElement} frame an element of the document, whose width and colours the plot takes */
  constructor(frame) {
    this.#frame = frame;
    const size = () => ({ width: frame.clientWidth, height: PLOT_HEIGHT });
    this.#chart = new uPlot(
      {
        ...size(),
        padding: [10, 16, 0, 0],
        legend: { show: false },
        cursor: { show: false },
        series: [{}, { paths: () => null, points: { show: false } }],
        scales: { x: { time: false, range: () => this.#range("tiles") }, y: { range: () => this.#range("seconds") } },
        axes: [
          { ...this.#axis((tiles) => COMPACT.format(tiles)), size: 24, space: 48 },
          { ...this.#axis((seconds) => time(seconds).replace(/\.?0+ (?<=\.\d+ )/, " ")), size: 54, space: 28 },
        ],
        hooks: { draw: [(chart) => this.#draw(chart)] },
      },
      [[], []],
      frame,
    );
    frame.append(this.#readout);
    this.#chart.over.addEventListener("pointermove", (event) => this.#describeNear(event));
    this.#chart.over.addEventListener("pointerleave", () => show(this.#readout));
    this.#resizing = new ResizeObserver(() => this.#chart.setSize(size()));
    this.#resizing.observe(frame);
  }

  /** @param {Point[]} points @param {Fit} fit @param {boolean} logarithmic */
  update(points, fit, logarithmic) {
    this.#logarithmic = logarithmic;
    this.#fit = fit;
    this.#points = points.filter((point) => !logarithmic || point.seconds > 0).sort((a, b) => b.ops - a.ops);
    // The hook draws everything, so the data need only make uPlot ask for the ranges again.
    this.#chart.setData([this.#range("tiles"), this.#range("seconds")]);
  }

  destroy() {
    this.#resizing.disconnect();
    this.#chart.destroy();
  }

  /** @param {number} value */
  #scaled(value) {
    return this.#logarithmic ? Math.log10(value) : value;
  }

  /** @param {"tiles" | "seconds"} field @returns {[number, number]} */
  #range(field) {
    const values = this.#points.map((point) => this.#scaled(point[field]));
    if (values.length === 0) {
      return [0, 1];
    }
    const most = Math.max(...values);
    return this.#logarithmic ? [Math.floor(Math.min(...values) - 0.1), Math.ceil(most + 0.1)] : [0, 1.15 * most || 1];
  }

  /** @param {(value: number) => string} format @returns {import("uplot").Axis} */
  #axis(format) {
    const label = (/** @type {number} */ value) =>
      this.#logarithmic ? (Number.isInteger(value) ? format(10 ** value) : "") : format(value);
    return {
      font: "11px system-ui, sans-serif",
      stroke: () => this.#colour("--muted"),
      grid: { stroke: () => this.#colour("--grid"), width: 1 },
      ticks: { show: false },
      values: (_, splits) => splits.map(label),
    };
  }

  /** @param {string} property */
  #colour(property) {
    return getComputedStyle(this.#frame).getPropertyValue(property);
  }

  /** @param {import("uplot")} chart @param {number} tiles @param {number} seconds @returns {[number, number]} */
  #place(chart, tiles, seconds, onCanvas = true) {
    return [chart.valToPos(this.#scaled(tiles), "x", onCanvas), chart.valToPos(this.#scaled(seconds), "y", onCanvas)];
  }

  /** @param {import("uplot")} chart */
  #draw(chart) {
    const pen = chart.ctx;
    const most = this.#points[0]?.ops;
    const [clean, replayed, edge] = ["--colour", "--alarm", "--panel"].map((name) => this.#colour(name));
    this.#drawLine(chart);
    pen.save();
    pen.setLineDash([]);
    pen.globalAlpha = 0.85;
    pen.strokeStyle = edge;
    pen.lineWidth = devicePixelRatio;
    for (const point of this.#points) {
      const [x, y] = this.#place(chart, point.tiles, point.seconds);
      const radius = devicePixelRatio * (3 + 5 * Math.sqrt(point.ops / most));
      pen.beginPath();
      if (point.replayed) {
        const reach = 1.3 * radius;
        [-reach, reach].forEach((step) => {
          pen.lineTo(x, y + step);
          pen.lineTo(x + step, y);
        });
        pen.closePath();
      } else {
        pen.arc(x, y, radius, 0, 2 * Math.PI);
      }
      pen.fillStyle = point.replayed ? replayed : clean;
      pen.fill();
      pen.stroke();
    }
    pen.restore();
  }

  /** @param {import("uplot")} chart */
  #drawLine(chart) {
    const { fixedSeconds, perTileSeconds, verdict } = this.#fit ?? {};
    if (fixedSeconds === undefined || perTileSeconds === undefined) {
      return;
    }
    const pen = chart.ctx;
    const [from, to] = this.#range("tiles");
    pen.save();
    pen.beginPath();
    pen.rect(chart.bbox.left, chart.bbox.top, chart.bbox.width, chart.bbox.height);
    pen.clip();
    pen.beginPath();
    for (let piece = 0; piece <= LINE_PIECES; piece++) {
      const along = from + ((to - from) * piece) / LINE_PIECES;
      const tiles = this.#logarithmic ? 10 ** along : along;
      // A canvas skips a place that is not a number, as a negative time is on a logarithmic axis.
      pen.lineTo(...this.#place(chart, tiles, fixedSeconds + perTileSeconds * tiles));
    }
    pen.strokeStyle = this.#colour(verdict === "good" ? "--colour" : "--muted");
    pen.lineWidth = devicePixelRatio * (verdict === "good" ? 2 : 1);
    pen.setLineDash(verdict === "good" ? [] : [4 * devicePixelRatio, 4 * devicePixelRatio]);
    pen.stroke();
    pen.restore();
  }

  /** @param {PointerEvent} event */
  #describeNear(event) {
    const distance = (/** @type {Point} */ point) => {
      const [x, y] = this.#place(this.#chart, point.tiles, point.seconds, false);
      return Math.hypot(x - event.offsetX, y - event.offsetY);
    };
    const near = this.#points.filter((point) => distance(point) < REACH_PIXELS);
    const point = near.sort((a, b) => distance(a) - distance(b)).at(0);
    show(
      this.#readout,
      point && `${point.name}: ${time(point.seconds)}, ${count(point.ops, point.replayed ? "replay" : "op")}`,
    );
  }
}
