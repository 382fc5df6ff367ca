// Paints tracks of ops on a canvas, under a time axis.
import { colourOf } from "page/colours.js";
import { isOfCulpritRow } from "page/tracks.js";
import { printable, shortTime } from "page/units.js";

export const AXIS_PIXELS = 18;
const TICK_PIXELS = 110;
const MIN_LABELLED_PIXELS = 44;
const MIN_MARK_PIXELS = 3;
const FEW_OUTLINES = 8;

/** @typedef {import("page/tracks.js").Span} Span */
/** @typedef {import("page/tracks.js").Track} Track */

/** Paints one picture. Its times are in nanoseconds from the step's start. */
export class Painter {
  #canvas;
  #pen;
  #width;
  #height;
  #trackPixels;
  #from;
  #nanos;
  /** @type {Map<string, string>} */
  #colours = new Map();

  /** @param {HTMLCanvasElement} canvas @param {number} trackPixels @param {number} from @param {number} nanos in view */
  constructor(canvas, trackPixels, from, nanos) {
    this.#canvas = canvas;
    this.#width = canvas.clientWidth;
    this.#height = canvas.clientHeight;
    this.#trackPixels = trackPixels;
    this.#from = from;
    this.#nanos = nanos;
    canvas.width = this.#width * devicePixelRatio;
    canvas.height = this.#height * devicePixelRatio;
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#pen.font = "11px system-ui, sans-serif";
    this.#pen.textBaseline = "middle";
  }

  /** @param {number} stepNanos */
  axis(stepNanos) {
    const pen = this.#pen;
    pen.fillStyle = this.#colour("--ground");
    pen.fillRect(0, AXIS_PIXELS, this.#x(stepNanos), this.#height);
    const least = Math.max(1, (this.#nanos * TICK_PIXELS) / this.#width);
    const decade = 10 ** Math.floor(Math.log10(least));
    const apart = [1, 2, 5].map((times) => times * decade).find((each) => each >= least) ?? 10 * decade;
    const first = Math.ceil(this.#from / apart) * apart;
    // At a high zoom, four digits cannot tell one tick from the next, so later ticks are labelled relative to the
    // first.
    const isZoomedFarIn = first > 100 * apart;
    for (let tick = first; tick < this.#from + this.#nanos; tick += apart) {
      const label = isZoomedFarIn && tick > first ? `+${shortTime((tick - first) / 1e9)}` : shortTime(tick / 1e9);
      pen.fillStyle = this.#colour("--edge");
      pen.fillRect(this.#x(tick), 0, 1, this.#height);
      pen.fillStyle = this.#colour("--muted");
      if (this.#x(tick) + 4 + pen.measureText(label).width < this.#width) {
        pen.fillText(label, this.#x(tick) + 4, AXIS_PIXELS / 2);
      }
    }
  }

  /** @param {Track} track @param {number} place @param {Culprit | undefined} culprit */
  track({ ops }, place, culprit) {
    const seen = ops.filter((op) => op.end >= this.#from && op.start <= this.#from + this.#nanos);
    let painted = -1;
    for (const op of seen) {
      // Of the ops within one pixel, only the first is painted.
      if (op.kind && (this.#x(op.end) >= painted + 1 || this.#x(op.end) - this.#x(op.start) >= 1)) {
        painted = this.#x(op.end);
        this.#fill(op, place, 1, this.#colour("--colour", colourOf(op.kind.family)), "#10131a");
      }
    }
    this.#pen.fillStyle = this.#colour("--ink");
    for (const op of seen.filter((each) => each.rearms || each.failed)) {
      const [x, y, width, height] = this.#box(op, place, MIN_MARK_PIXELS);
      this.#pen.fillRect(x, y + height - 3, width, 3);
    }
    const culpritRowOps = seen.filter((op) => isOfCulpritRow(op, culprit));
    // The outlines of many narrow ops would merge, and look like one long culprit.
    culpritRowOps
      .filter((op) => culpritRowOps.length <= FEW_OUTLINES || this.#x(op.end) - this.#x(op.start) > MIN_MARK_PIXELS)
      .forEach((op) => this.outline(op, place, "--alarm"));
  }

  /** @param {Span} span @param {number} place */
  culprit(span, place) {
    this.#pen.globalAlpha = span.kind ? 1 : 0.55;
    this.#fill(span, place, MIN_MARK_PIXELS, this.#colour("--alarm"), this.#colour("--panel"));
    this.#pen.globalAlpha = 1;
  }

  /** @param {Span} span @param {number} place @param {string} property the CSS property with the colour */
  outline(span, place, property) {
    this.#pen.strokeStyle = this.#colour(property);
    this.#pen.lineWidth = 1.5;
    this.#pen.strokeRect(...this.#box(span, place, 1));
  }

  /** @param {Span} span @param {number} place @param {number} minPixels @param {string} colour @param {string} ink */
  #fill(span, place, minPixels, colour, ink) {
    const pen = this.#pen;
    const [x, y, width, height] = this.#box(span, place, minPixels);
    pen.fillStyle = colour;
    pen.fillRect(x, y, width > 4 ? width - 1 : width, height);
    const label = span.kind && width > MIN_LABELLED_PIXELS && printable(span.kind.family);
    if (label && pen.measureText(label).width + 10 < width) {
      pen.fillStyle = ink;
      pen.fillText(label, x + 6, y + height / 2 + 0.5);
    }
  }

  /** @param {Span} span @param {number} place @param {number} minPixels @returns {[number, number, number, number]} */
  #box({ start, end }, place, minPixels) {
    const width = Math.max(this.#x(end) - this.#x(start), minPixels);
    return [this.#x(start), AXIS_PIXELS + place * this.#trackPixels + 1, width, this.#trackPixels - 2];
  }

  /** Clamped, since a canvas loses precision far outside its bounds. @param {number} nanos */
  #x(nanos) {
    return Math.max(
      -MIN_MARK_PIXELS - 1,
      Math.min(((nanos - this.#from) / this.#nanos) * this.#width, this.#width + 2),
    );
  }

  /** A CSS property's value for an element of that class. @param {string} property */
  #colour(property, className = "") {
    let colour = this.#colours.get(property + className);
    if (colour === undefined) {
      this.#canvas.className = className;
      colour = getComputedStyle(this.#canvas).getPropertyValue(property);
      this.#colours.set(property + className, colour);
    }
    return colour;
  }
}
