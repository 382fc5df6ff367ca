// uPlot's axes around something that is drawn by hand, with a cursor that reads its points.
import { Cursor } from "page/cursor.js";
import { shortTime } from "page/units.js";

/** @typedef {[number, number]} Pair */

/**
 * @template T
 * @typedef {object} Content
 * @property {(axis: "x" | "y") => Pair} range
 * @property {(pen: CanvasRenderingContext2D) => void} draw
 * @property {(x: number, y: number) => T | undefined} nearest to a place on the canvas
 * @property {(value: number) => string} labelX
 * @property {(value: number) => string} [labelY] by default a time
 * @property {import("uplot").Axis} [axisX]
 * @property {import("uplot").Axis} [axisY]
 */

/** @template {{ id: string, words: string }} T */
export class Chart {
  cursor;
  #frame;
  #content;
  #plot;
  #resizing;

  /** @param {HTMLElement} frame an element of the document, whose size and colours the chart takes @param {Content<T>} content */
  constructor(frame, content) {
    this.#frame = frame;
    this.#content = content;
    /** @type {Cursor<T>} */
    this.cursor = new Cursor(
      frame,
      (event) => {
        const { left, top } = this.#plot.ctx.canvas.getBoundingClientRect();
        return content.nearest(devicePixelRatio * (event.clientX - left), devicePixelRatio * (event.clientY - top));
      },
      () => this.#plot.redraw(false),
    );
    const size = () => ({ width: frame.clientWidth, height: frame.clientHeight });
    this.#plot = new uPlot(
      {
        ...size(),
        padding: [10, 16, 0, 0],
        legend: { show: false },
        cursor: { show: false },
        series: [{}, { paths: () => null, points: { show: false } }],
        scales: { x: { time: false, range: () => content.range("x") }, y: { range: () => content.range("y") } },
        axes: [
          { ...this.#axis(content.labelX), size: 24, space: 48, ...content.axisX },
          { ...this.#axis(content.labelY ?? shortTime), size: 54, space: 28, ...content.axisY },
        ],
        hooks: {
          draw: [
            ({ ctx }) => {
              ctx.save();
              content.draw(ctx);
              ctx.restore();
            },
          ],
        },
      },
      [[], []],
      frame,
    );
    this.#resizing = new ResizeObserver(() => frame.clientWidth > 0 && this.#plot.setSize(size()));
    this.#resizing.observe(frame);
  }

  /** The area between the axes, on the canvas. */
  get box() {
    return this.#plot.bbox;
  }

  /** @param {T[]} points in the order that the arrow keys visit them */
  update(points) {
    this.cursor.offer(points);
    // The draw hook paints everything. Setting the data only makes uPlot ask for the ranges again.
    this.#plot.setData([this.#content.range("x"), this.#content.range("y")]);
  }

  destroy() {
    this.#resizing.disconnect();
    this.#plot.destroy();
  }

  /** On the canvas. @param {number} x @param {number} y @returns {Pair} */
  place(x, y) {
    return [this.#plot.valToPos(x, "x", true), this.#plot.valToPos(y, "y", true)];
  }

  /** @param {string} property */
  colour(property) {
    return getComputedStyle(this.#frame).getPropertyValue(property);
  }

  /** @param {(value: number) => string} label @returns {import("uplot").Axis} */
  #axis(label) {
    return {
      font: "11px system-ui, sans-serif",
      stroke: () => this.colour("--muted"),
      grid: { stroke: () => this.colour("--grid"), width: 1 },
      ticks: { show: false },
      values: (_, splits) => splits.map(label),
    };
  }
}

const REACH_PIXELS = 28;

/** The nearest point, if it is within reach of a finger. @template T @param {T[]} points @param {(point: T) => number} distance on the canvas */
export function withinReach(points, distance) {
  return points
    .filter((point) => distance(point) < REACH_PIXELS * devicePixelRatio)
    .sort((a, b) => distance(a) - distance(b))
    .at(0);
}
