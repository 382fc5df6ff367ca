// One step's ops against time. One op is selected, by pointing or with the arrow keys, and its figures are shown.
import { el, withAttributes, show } from "page/dom.js";
import { culpritSpan, tracksOf } from "page/tracks.js";
import { AXIS_PIXELS, Painter } from "page/painter.js";
import { count, rowName, time, unbroken } from "page/units.js";

const TRACK_PIXELS = { least: 12, most: 28, together: 260 };
const REACH_PIXELS = 12;
/** Zooming to an op makes it fill this fraction of the width. */
const SHARE_OF_VIEW = 0.5;

/** @typedef {import("page/tracks.js").Span} Span */
/** @typedef {import("page/tracks.js").Track} Track */

/** @param {Span} span */
function describe({ kind, device, start, end, thread, rearms, failed }) {
  const chip = device === undefined ? "" : ` on chip ${device}`;
  const when = `${time((end - start) / 1e9)}, from ${time(start / 1e9)}`;
  if (!kind) {
    return `Outside timed ops${chip}: ${when}`;
  }
  const more = [
    kind.depth > 1 && `a batch of ${kind.depth}`,
    rearms && count(rearms, "re-arm"),
    failed && "failed",
    thread && `thread ${thread}`,
    kind.description,
    kind.cause,
  ];
  return [`${rowName(kind)}${chip}: ${when}`, ...more.filter(Boolean)].join("; ");
}

/** How far a time lies outside a span. @param {Span} span @param {number} nanos */
function distance({ start, end }, nanos) {
  return Math.max(start - nanos, nanos - end, 0);
}

/** @param {Span[]} spans not empty @param {number} nanos */
function nearest(spans, nanos) {
  return spans.reduce((best, span) => (distance(span, nanos) < distance(best, nanos) ? span : best));
}

export class Timeline {
  /** @type {Step | undefined} */
  #step;
  /** Its row is outlined, in a typical step too. @type {Culprit | undefined} */
  #culprit;
  /** @type {Track[]} */
  #tracks = [];
  /** @type {Span | undefined} */
  #culpritSpan;
  /** @type {Span | undefined} */
  #chosen;
  #axisNanos = 1;
  #trackPixels = 0;
  #words = el("div.words");
  #labels = el("div.labels");
  #canvas = document.createElement("canvas");
  #chart = el("div.chart", this.#labels, this.#canvas);
  #readout = withAttributes(el("p.op"), { "aria-live": "polite" });
  #frame;
  #zoom;

  /** @param {HTMLElement} frame @param {import("page/zoom.js").Zoom} zoom */
  constructor(frame, zoom) {
    this.#frame = frame;
    this.#zoom = zoom;
    frame.append(this.#words, this.#chart, this.#readout);
    withAttributes(this.#canvas, { tabindex: "0", role: "application", "aria-describedby": "step-help" });
    zoom.followGesturesOn(this.#canvas);
    this.#canvas.addEventListener("pointerdown", (event) => this.#point(event));
    this.#canvas.addEventListener("pointermove", (event) => event.buttons === 0 && this.#point(event));
    this.#canvas.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => this.draw()).observe(this.#canvas);
  }

  get hasCulprit() {
    return this.#culpritSpan !== undefined;
  }

  /** The point to zoom around, as a fraction of the view: the selected op, if that is in view. */
  get focusShare() {
    const [from, nanos] = this.#view;
    const { start, end } = this.#chosen ?? { start: from, end: from + nanos };
    const [left, right] = [Math.max((start - from) / nanos, 0), Math.min((end - from) / nanos, 1)];
    return left <= right ? (left + right) / 2 : 0.5;
  }

  /** @param {Step | undefined} step @param {Culprit | undefined} culprit @param {number} axisSeconds */
  update(step, culprit, axisSeconds) {
    this.#frame.hidden = !step;
    this.#culprit = culprit;
    if (step !== this.#step) {
      this.#step = step;
      this.#tracks = step?.timeline ? tracksOf(step.timeline) : [];
      this.#culpritSpan = step && culpritSpan(step, this.#tracks);
      this.#chosen = this.#culpritSpan;
      this.#layOut();
    }
    const lastEnd = Math.max(0, ...this.#tracks.map(({ ops }) => ops[ops.length - 1].end));
    this.#axisNanos = Math.max(1e9 * axisSeconds, lastEnd, 1);
    this.draw();
  }

  goToCulprit() {
    if (this.#culpritSpan) {
      this.#chosen = this.#culpritSpan;
      const width = (this.#culpritSpan.end - this.#culpritSpan.start) / this.#axisNanos / SHARE_OF_VIEW;
      this.#centre(this.#culpritSpan, width);
    }
  }

  draw() {
    if (!this.#step || this.#canvas.clientWidth === 0) {
      return;
    }
    const painter = new Painter(this.#canvas, this.#trackPixels, ...this.#view);
    painter.axis(1e9 * this.#step.seconds);
    this.#tracks.forEach((track, place) => {
      painter.track(track, place, this.#culprit);
      if (this.#culpritSpan && this.#holds(track, this.#culpritSpan)) {
        painter.culprit(this.#culpritSpan, place);
      }
      if (this.#chosen?.kind && this.#holds(track, this.#chosen)) {
        painter.outline(this.#chosen, place, "--ink");
      }
    });
    show(
      this.#readout,
      this.#chosen && this.#chosen === this.#culpritSpan && el("b.alarm", "The culprit. "),
      this.#chosen ? unbroken(describe(this.#chosen)) : el("span.note", "Point at an op for its figures."),
    );
  }

  /** Its start and its length. @returns {[number, number]} */
  get #view() {
    return [this.#zoom.from * this.#axisNanos, this.#zoom.width * this.#axisNanos];
  }

  /** A gap covers all its chip's tracks, or all tracks if it has no chip. @param {Track} track @param {Span} span */
  #holds(track, span) {
    return (span.device ?? track.device) === track.device && (!span.kind || track.ops.includes(span));
  }

  #layOut() {
    const { sentence = "", caveat, ops = 0 } = this.#step ?? {};
    const tracks = this.#tracks;
    const lacking = ops > 0 && tracks.length === 0 && "Its ops are no longer kept.";
    show(this.#words, el("h3", unbroken(sentence)), el("p.caution", caveat, lacking));
    this.#chart.hidden = this.#readout.hidden = tracks.length === 0;
    const even = Math.floor(TRACK_PIXELS.together / tracks.length);
    this.#trackPixels = Math.max(TRACK_PIXELS.least, Math.min(even, TRACK_PIXELS.most));
    this.#chart.style.setProperty("--track-height", `${this.#trackPixels}px`);
    this.#chart.style.setProperty("--axis", `${AXIS_PIXELS}px`);
    this.#canvas.style.height = `${AXIS_PIXELS + tracks.length * this.#trackPixels}px`;
    const culpritChip = this.#step?.culprit?.device;
    show(
      this.#labels,
      tracks.map(({ device, isFirst }) =>
        el(`div.${device === culpritChip ? "alarm" : ""}`, isFirst && `chip ${device}`),
      ),
    );
    const drawn = count(
      tracks.reduce((soFar, track) => soFar + track.ops.length, 0),
      "op",
    );
    const chips = count(tracks.filter((track) => track.isFirst).length, "chip");
    this.#canvas.setAttribute("aria-label", `Timeline of ${drawn} on ${chips}`);
  }

  /** @param {Span} span @param {number} width a share of the whole axis */
  #centre({ start, end }, width) {
    this.#zoom.moveTo((start + end) / 2 / this.#axisNanos - width / 2, width);
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const track = this.#tracks[Math.floor((event.offsetY - AXIS_PIXELS) / this.#trackPixels)];
    if (!track) {
      return;
    }
    const [from, nanos] = this.#view;
    const perPixel = nanos / this.#canvas.clientWidth;
    const at = from + event.offsetX * perPixel;
    const span = nearest(
      this.#culpritSpan && this.#holds(track, this.#culpritSpan) ? [this.#culpritSpan, ...track.ops] : track.ops,
      at,
    );
    if (span !== this.#chosen && distance(span, at) < REACH_PIXELS * perPixel) {
      this.#chosen = span;
      this.draw();
    }
  }

  /** Chooses another op, and keeps it in view. @param {number} along @param {number} down */
  #walk(along, down) {
    const [from, nanos] = this.#view;
    const old = this.#chosen;
    const place = old ? this.#tracks.findIndex((track) => this.#holds(track, old)) : -1;
    const { ops } = this.#tracks[Math.max(0, Math.min(place + down, this.#tracks.length - 1))];
    const next =
      old && ops.includes(old)
        ? (ops[ops.indexOf(old) + along] ?? old)
        : nearest(ops, old ? (old.start + old.end) / 2 : from);
    this.#chosen = next;
    if (next.end <= from || next.start >= from + nanos) {
      this.#centre(next, this.#zoom.width);
    } else {
      this.draw();
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const zoom = this.#zoom;
    const sideways = (/** @type {number} */ way) => (event.shiftKey ? zoom.pan(way / 4) : this.#walk(way, 0));
    const action = {
      ArrowLeft: () => sideways(-1),
      ArrowRight: () => sideways(1),
      ArrowUp: () => this.#walk(0, -1),
      ArrowDown: () => this.#walk(0, 1),
      "+": () => zoom.by(2, this.focusShare),
      "=": () => zoom.by(2, this.focusShare),
      "-": () => zoom.by(1 / 2, this.focusShare),
      0: () => zoom.reset(),
      c: () => this.goToCulprit(),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }
}
