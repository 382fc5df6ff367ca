// A bar for each of the latest steps, after one for each older slow step that is kept.
import { el, show, sized } from "page/dom.js";
import { Cursor } from "page/cursor.js";
import { moment, time } from "page/units.js";

const REACH_PIXELS = 14;

/** @typedef {{ id: string, words: string, seconds: number, older: boolean, isSlow: boolean, slow?: Step }} Bar */

/** @param {Timing} step */
function labelOf({ at, run }) {
  return at === undefined ? `run ${run}` : `${moment(at)} UTC`;
}

/** @param {Timing} step */
function idOf({ at, run }) {
  return String(at ?? run);
}

/** @param {StepLog} log @returns {Bar[]} */
function barsOf({ steps, timings }) {
  const slow = new Map(steps.filter((step) => step.culprit).map((step) => [idOf(step), step]));
  const latest = new Set(timings.map(idOf));
  return [...[...slow.values()].filter((step) => !latest.has(idOf(step))), ...timings].map((step) => ({
    id: idOf(step),
    words: `${labelOf(step)}: ${time(step.seconds)}${slow.has(idOf(step)) ? ", slow" : step.slow ? ", slow; its ops are not kept" : ""}`,
    isSlow: slow.has(idOf(step)) || Boolean(step.slow),
    seconds: step.seconds,
    older: !latest.has(idOf(step)),
    slow: slow.get(idOf(step)),
  }));
}

export class Strip {
  /** @type {Bar[]} */
  #bars = [];
  /** @type {string | undefined} */
  #openId;
  /** The latest bars, which wait while one is being read. @type {Bar[]} */
  #latest = [];
  #name = "";
  #row = el("div.bars");
  #ends = el("div.ends.note");
  #cursor;

  /** @param {HTMLElement} frame @param {(id: string) => void} open */
  constructor(frame, open) {
    frame.append(this.#row, this.#ends);
    this.#cursor = new Cursor(
      frame,
      (event) => this.#nearest(event),
      () => this.#draw(),
    );
    const openIfSlow = (/** @type {Bar | undefined} */ bar) => bar?.slow && open(bar.slow.id);
    frame.addEventListener("click", (event) => openIfSlow(this.#nearest(event)));
    frame.addEventListener("keydown", (event) => event.key === "Enter" && openIfSlow(this.#cursor.chosen));
  }

  /** @param {string} name the workload's @param {StepLog} log @param {string | undefined} openId */
  update(name, log, openId) {
    this.#latest = barsOf(log);
    this.#openId = openId;
    if (name !== this.#name) {
      this.#name = name;
      this.#cursor.offer([]);
    }
    this.#draw();
  }

  #draw() {
    // A second later the bar that is being read might be gone, so the strip stands still meanwhile.
    if (!this.#cursor.chosen) {
      this.#bars = this.#latest;
      this.#cursor.offer(this.#bars);
    }
    const times = this.#bars.map((bar) => bar.seconds).filter((seconds) => seconds > 0);
    const [least, most] = [Math.min(...times), Math.max(...times)];
    // Logarithmic, or one stall would flatten all the others.
    const height = (/** @type {number} */ seconds) => Math.log((2 * seconds) / least) / Math.log((2 * most) / least);
    const read = this.#cursor.chosen;
    const older = this.#bars.filter((bar) => bar.older).length;
    const shape = (/** @type {Bar} */ bar) =>
      [
        "i",
        bar.isSlow && "slow",
        bar.slow && "kept",
        bar.older && "older",
        bar === read && "read",
        bar.slow && bar.slow.id === this.#openId && "open",
      ]
        .filter(Boolean)
        .join(".");
    show(
      this.#row,
      this.#bars.map((bar) => sized(el(shape(bar)), Math.max(0, height(bar.seconds)))),
    );
    show(
      this.#ends,
      el(
        "span",
        older > 0 && `${older} older slow, then `,
        `the latest ${this.#bars.length - older}`,
        this.#bars !== this.#latest && ", paused while you read",
      ),
      times.length > 0 && el("span", `${time(least)} to ${time(most)}, on a log scale`),
    );
  }

  /** A nearby slow bar is preferred, since a finger is wider than a bar. @param {MouseEvent} event */
  #nearest(event) {
    const byDistance = this.#bars
      .map((bar, index) => {
        const { left, right } = this.#row.children[index].getBoundingClientRect();
        return { bar, pixels: Math.max(left - event.clientX, event.clientX - right, 0) };
      })
      .sort((a, b) => a.pixels - b.pixels);
    return (byDistance.find(({ bar, pixels }) => bar.slow && pixels < REACH_PIXELS) ?? byDistance.at(0))?.bar;
  }
}
