// Selects one of a plot's points by mouse, touch or the arrow keys, and shows its figures.
import { el, withAttributes, show } from "page/dom.js";

/** @template {{ id: string, words: string }} T */
export class Cursor {
  /** @type {T[]} */
  #points = [];
  /** @type {string | undefined} */
  #id;
  #readout = withAttributes(el("div.readout"), { "aria-live": "polite" });
  #changed;

  /** @param {HTMLElement} frame @param {(event: PointerEvent) => T | undefined} nearest @param {() => void} changed */
  constructor(frame, nearest, changed) {
    this.#changed = changed;
    withAttributes(frame, { tabindex: "0", role: "application" }).append(this.#readout);
    frame.addEventListener("pointermove", (event) => this.#choose(nearest(event)));
    frame.addEventListener("pointerdown", (event) => this.#choose(nearest(event)));
    // A touch fires pointerleave as soon as the finger is lifted, and must not clear the selection.
    frame.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#choose(undefined));
    frame.addEventListener(
      "focus",
      () => frame.matches(":focus-visible") && this.#choose(this.chosen ?? this.#points[0]),
    );
    frame.addEventListener("blur", () => this.#choose(undefined));
    frame.addEventListener("keydown", (event) => this.#press(event));
  }

  get chosen() {
    return this.#points.find((point) => point.id === this.#id);
  }

  /** @param {T[]} points in the order that the arrow keys visit them */
  offer(points) {
    this.#points = points;
    show(this.#readout, this.chosen?.words);
  }

  /** @param {T | undefined} point */
  #choose(point) {
    if (point?.id !== this.#id) {
      this.#id = point?.id;
      show(this.#readout, point?.words);
      this.#changed();
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const at = this.#points.findIndex((point) => point.id === this.#id);
    const last = this.#points.length - 1;
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (next !== undefined && !event.altKey && !event.metaKey) {
      event.preventDefault();
      this.#choose(this.#points[Math.max(0, Math.min(next, last))]);
    }
  }
}
