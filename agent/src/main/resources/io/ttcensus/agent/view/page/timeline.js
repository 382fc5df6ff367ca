// One step's ops against time. One of them is chosen, by pointing or with the arrow keys, and is spelled out.
import { el, having, show } from "page/dom.js";
import { culpritSpan, lanesOf } from "page/lanes.js";
import { AXIS_PIXELS, Painter } from "page/painter.js";
import { count, rowName, time, unbroken } from "page/units.js";

const LANE_PIXELS = { least: 12, most: 28, together: 260 };
const REACH_PIXELS = 12;
/** An op that is zoomed to takes this much of the width. */
const SHARE_OF_VIEW = 0.5;

/** @typedef {import("page/lanes.js").Span} Span */
/** @typedef {import("page/lanes.js").Lane} Lane */

/** @param {Span} span */
function describe({ kind, device, start, end, thread, rearms, failed }) {
  const chip = device === undefined ? "" : ` on chip ${device}`;
  const when = `${time((end - start) / 1e9)}, from ${time(start / 1e9)}`;
  if (!kind) {
    return `In no timed op${chip}: ${when}`;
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
  #blamed;
  /** @type {Lane[]} */
  #lanes = [];
  /** @type {Span | undefined} */
  #culprit;
  /** @type {Span | undefined} */
  #chosen;
  #axisNanos = 1;
  #lanePixels = 0;
  #words = el("div.words");
  #labels = el("div.labels");
  #canvas = document.createElement("canvas");
  #chart = el("div.chart", this.#labels, this.#canvas);
  #readout = having(el("p.op"), { "aria-live": "polite" });
  #frame;
  #zoom;

  /** @param {HTMLElement} frame @param {import("page/zoom.js").Zoom} zoom */
  constructor(frame, zoom) {
    this.#frame = frame;
    this.#zoom = zoom;
    frame.append(this.#words, this.#chart, this.#readout);
    having(this.#canvas, { tabindex: "0", role: "application", "aria-describedby": "step-help" });
    zoom.followGesturesOn(this.#canvas);
    this.#canvas.addEventListener("pointerdown", (event) => this.#point(event));
    this.#canvas.addEventListener("pointermove", (event) => event.buttons === 0 && this.#point(event));
    this.#canvas.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => this.draw()).observe(this.#canvas);
  }

  get hasCulprit() {
    return this.#culprit !== undefined;
  }

  /** Where a zoom should stay still, as a share of what is in view: at the chosen op, if that is in view. */
  get focusShare() {
    const [from, nanos] = this.#view;
    const { start, end } = this.#chosen ?? { start: from, end: from + nanos };
    const [left, right] = [Math.max((start - from) / nanos, 0), Math.min((end - from) / nanos, 1)];
    return left <= right ? (left + right) / 2 : 0.5;
  }

  /** @param {Step | undefined} step @param {Culprit | undefined} blamed @param {number} axisSeconds */
  update(step, blamed, axisSeconds) {
    this.#frame.hidden = !step;
    this.#blamed = blamed;
    if (step !== this.#step) {
      this.#step = step;
      this.#lanes = step?.timeline ? lanesOf(step.timeline) : [];
      this.#culprit = step && culpritSpan(step, this.#lanes);
      this.#chosen = this.#culprit;
      this.#layOut();
    }
    const lastEnd = Math.max(0, ...this.#lanes.map(({ ops }) => ops[ops.length - 1].end));
    this.#axisNanos = Math.max(1e9 * axisSeconds, lastEnd, 1);
    this.draw();
  }

  goToCulprit() {
    if (this.#culprit) {
      this.#chosen = this.#culprit;
      const width = (this.#culprit.end - this.#culprit.start) / this.#axisNanos / SHARE_OF_VIEW;
      this.#centre(this.#culprit, width);
    }
  }

  draw() {
    if (!this.#step || this.#canvas.clientWidth === 0) {
      return;
    }
    const painter = new Painter(this.#canvas, this.#lanePixels, ...this.#view);
    painter.axis(1e9 * this.#step.seconds);
    this.#lanes.forEach((lane, place) => {
      painter.lane(lane, place, this.#blamed);
      if (this.#culprit && this.#holds(lane, this.#culprit)) {
        painter.culprit(this.#culprit, place);
      }
      if (this.#chosen?.kind && this.#holds(lane, this.#chosen)) {
        painter.outline(this.#chosen, place, "--ink");
      }
    });
    show(
      this.#readout,
      this.#chosen && this.#chosen === this.#culprit && el("b.alarm", "The culprit. "),
      this.#chosen ? unbroken(describe(this.#chosen)) : el("span.note", "Point at an op for its figures."),
    );
  }

  /** Its start and its length. @returns {[number, number]} */
  get #view() {
    return [this.#zoom.from * this.#axisNanos, this.#zoom.width * this.#axisNanos];
  }

  /** A gap lies across its chip's lanes, or across all. @param {Lane} lane @param {Span} span */
  #holds(lane, span) {
    return (span.device ?? lane.device) === lane.device && (!span.kind || lane.ops.includes(span));
  }

  #layOut() {
    const { sentence = "", caveat, ops = 0 } = this.#step ?? {};
    const lanes = this.#lanes;
    const lacking = ops > 0 && lanes.length === 0 && "Its ops are no longer kept.";
    show(this.#words, el("h3", unbroken(sentence)), el("p.caution", caveat, lacking));
    this.#chart.hidden = this.#readout.hidden = lanes.length === 0;
    const even = Math.floor(LANE_PIXELS.together / lanes.length);
    this.#lanePixels = Math.max(LANE_PIXELS.least, Math.min(even, LANE_PIXELS.most));
    this.#chart.style.setProperty("--lane", `${this.#lanePixels}px`);
    this.#chart.style.setProperty("--axis", `${AXIS_PIXELS}px`);
    this.#canvas.style.height = `${AXIS_PIXELS + lanes.length * this.#lanePixels}px`;
    const blamed = this.#step?.culprit?.device;
    show(
      this.#labels,
      lanes.map(({ device, isFirst }) => el(`div.${device === blamed ? "alarm" : ""}`, isFirst && `chip ${device}`)),
    );
    const drawn = count(
      lanes.reduce((soFar, lane) => soFar + lane.ops.length, 0),
      "op",
    );
    const chips = count(lanes.filter((lane) => lane.isFirst).length, "chip");
    this.#canvas.setAttribute("aria-label", `Timeline of ${drawn} on ${chips}`);
  }

  /** @param {Span} span @param {number} width a share of the whole axis */
  #centre({ start, end }, width) {
    this.#zoom.moveTo((start + end) / 2 / this.#axisNanos - width / 2, width);
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const lane = this.#lanes[Math.floor((event.offsetY - AXIS_PIXELS) / this.#lanePixels)];
    if (!lane) {
      return;
    }
    const [from, nanos] = this.#view;
    const perPixel = nanos / this.#canvas.clientWidth;
    const at = from + event.offsetX * perPixel;
    const span = nearest(
      this.#culprit && this.#holds(lane, this.#culprit) ? [this.#culprit, ...lane.ops] : lane.ops,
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
    const place = old ? this.#lanes.findIndex((lane) => this.#holds(lane, old)) : -1;
    const { ops } = this.#lanes[Math.max(0, Math.min(place + down, this.#lanes.length - 1))];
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
