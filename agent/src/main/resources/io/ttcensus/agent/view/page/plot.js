// Points and their fitted line, on uPlot's axes.
import { Cursor } from "page/cursor.js";
import { count, rowName, shortTime, time } from "page/units.js";

const PLOT_HEIGHT = 170;
const LINE_PIECES = 64;
const REACH_PIXELS = 28;
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** @typedef {{ id: string, words: string, tiles: number, seconds: number, ops: number, replayed: boolean }} Point */

/** @param {string} family @param {Row} row @returns {Point[]} */
export function pointsOf(family, row) {
  const tiles = row.tiles;
  if (tiles === undefined) {
    return [];
  }
  const name = rowName({ ...row, family });
  return [
    { seconds: row.meanSeconds ?? 0, ops: row.ops, replayed: false, note: row.meanNote },
    { seconds: row.recoveredSeconds / row.recoveredOps, ops: row.recoveredOps, replayed: true },
  ]
    .filter((point) => point.ops > 0)
    .map(({ note, ...point }) => {
      const figures = `${time(point.seconds)}, ${count(point.ops, point.replayed ? "replay" : "op")}`;
      return {
        ...point,
        tiles,
        id: `${point.replayed} ${name}`,
        words: `${name}: ${figures}${note ? `; ${note}` : ""}`,
      };
    });
}

export class Plot {
  /** @type {Point[]} */
  #points = [];
  /** @type {Fit | undefined} */
  #fit;
  #logarithmic = false;
  #cursor;
  #frame;
  #chart;
  #resizing;

  /** @param {HTMLElement} frame an element of the document, whose width and colours the plot takes */
  constructor(frame) {
    this.#frame = frame;
    this.#cursor = new Cursor(
      frame,
      (event) => this.#nearest(event),
      () => this.#chart.redraw(false),
    );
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
          { ...this.#axis(shortTime), size: 54, space: 28 },
        ],
        hooks: { draw: [(chart) => this.#draw(chart)] },
      },
      [[], []],
      frame,
    );
    this.#resizing = new ResizeObserver(() => this.#chart.setSize(size()));
    this.#resizing.observe(frame);
  }

  /** @param {Point[]} points @param {Fit} fit @param {boolean} logarithmic */
  update(points, fit, logarithmic) {
    this.#logarithmic = logarithmic;
    this.#fit = fit;
    this.#points = points.filter((point) => !logarithmic || point.seconds > 0).sort((a, b) => b.ops - a.ops);
    this.#cursor.offer(this.#points.toSorted((a, b) => a.tiles - b.tiles || a.seconds - b.seconds));
    // The draw hook paints everything. Setting the data only makes uPlot ask for the ranges again.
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
    const [clean, replayed, edge, ink] = ["--colour", "--alarm", "--panel", "--ink"].map((name) => this.#colour(name));
    this.#drawLine(chart);
    pen.save();
    pen.setLineDash([]);
    pen.globalAlpha = 0.85;
    const read = this.#cursor.chosen;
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
      pen.strokeStyle = point === read ? ink : edge;
      pen.lineWidth = devicePixelRatio * (point === read ? 2.5 : 1);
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
      // A canvas skips a coordinate that is NaN, as that of a negative time is on a logarithmic axis.
      pen.lineTo(...this.#place(chart, tiles, fixedSeconds + perTileSeconds * tiles));
    }
    pen.strokeStyle = this.#colour(verdict === "good" ? "--colour" : "--muted");
    pen.lineWidth = devicePixelRatio * (verdict === "good" ? 2 : 1);
    pen.setLineDash(verdict === "good" ? [] : [4 * devicePixelRatio, 4 * devicePixelRatio]);
    pen.stroke();
    pen.restore();
  }

  /** @param {PointerEvent} event */
  #nearest(event) {
    const { left, top } = this.#chart.over.getBoundingClientRect();
    const distance = (/** @type {Point} */ point) => {
      const [x, y] = this.#place(this.#chart, point.tiles, point.seconds, false);
      return Math.hypot(left + x - event.clientX, top + y - event.clientY);
    };
    const near = this.#points.filter((point) => distance(point) < REACH_PIXELS);
    return near.sort((a, b) => distance(a) - distance(b)).at(0);
  }
}
