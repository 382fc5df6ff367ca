// Points and their fitted line.
import { Chart, withinReach } from "page/chart.js";
import { count, rowName, shortTime, time } from "page/units.js";

const LINE_PIECES = 64;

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
  /** @type {Chart<Point>} */
  #chart;

  /** @param {HTMLElement} frame an element of the document, whose size and colours the plot takes */
  constructor(frame) {
    const label = (/** @type {(value: number) => string} */ format) => (/** @type {number} */ value) =>
      this.#logarithmic ? (Number.isInteger(value) ? format(10 ** value) : "") : format(value);
    this.#chart = new Chart(frame, {
      range: (axis) => this.#range(axis === "x" ? "tiles" : "seconds"),
      draw: (pen) => this.#draw(pen),
      nearest: (x, y) =>
        withinReach(this.#points, (point) => {
          const [left, top] = this.#place(point.tiles, point.seconds);
          return Math.hypot(left - x, top - y);
        }),
      labelX: label((tiles) => COMPACT.format(tiles)),
      labelY: label(shortTime),
    });
  }

  /** @param {Point[]} points @param {Fit} fit @param {boolean} logarithmic */
  update(points, fit, logarithmic) {
    this.#logarithmic = logarithmic;
    this.#fit = fit;
    this.#points = points.filter((point) => !logarithmic || point.seconds > 0).sort((a, b) => b.ops - a.ops);
    this.#chart.update(this.#points.toSorted((a, b) => a.tiles - b.tiles || a.seconds - b.seconds));
  }

  destroy() {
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

  /** @param {number} tiles @param {number} seconds */
  #place(tiles, seconds) {
    return this.#chart.place(this.#scaled(tiles), this.#scaled(seconds));
  }

  /** @param {CanvasRenderingContext2D} pen */
  #draw(pen) {
    const most = this.#points[0]?.ops;
    const [clean, replayed, edge, ink] = ["--colour", "--alarm", "--panel", "--ink"].map((name) =>
      this.#chart.colour(name),
    );
    this.#drawLine(pen);
    pen.setLineDash([]);
    pen.globalAlpha = 0.85;
    const read = this.#chart.cursor.chosen;
    for (const point of this.#points) {
      const [x, y] = this.#place(point.tiles, point.seconds);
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
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawLine(pen) {
    const { fixedSeconds, perTileSeconds, verdict } = this.#fit ?? {};
    if (fixedSeconds === undefined || perTileSeconds === undefined) {
      return;
    }
    const { left, top, width, height } = this.#chart.box;
    const [from, to] = this.#range("tiles");
    pen.save();
    pen.beginPath();
    pen.rect(left, top, width, height);
    pen.clip();
    pen.beginPath();
    for (let piece = 0; piece <= LINE_PIECES; piece++) {
      const along = from + ((to - from) * piece) / LINE_PIECES;
      const tiles = this.#logarithmic ? 10 ** along : along;
      // A canvas skips a coordinate that is NaN, as that of a negative time is on a logarithmic axis.
      pen.lineTo(...this.#place(tiles, fixedSeconds + perTileSeconds * tiles));
    }
    pen.strokeStyle = this.#chart.colour(verdict === "good" ? "--colour" : "--muted");
    pen.lineWidth = devicePixelRatio * (verdict === "good" ? 2 : 1);
    pen.setLineDash(verdict === "good" ? [] : [4 * devicePixelRatio, 4 * devicePixelRatio]);
    pen.stroke();
    pen.restore();
  }
}
