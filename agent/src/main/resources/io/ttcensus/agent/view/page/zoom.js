// The part of a timeline that is in view, as fractions of its whole length, and the gestures that move it.

const MIN_WIDTH = 1e-9;
const WHEEL_PIXELS_TO_DOUBLE = 150;

export class Zoom {
  from = 0;
  width = 1;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** The zoom as it is written in the URL. @returns {string | undefined} */
  get text() {
    return this.width < 1 ? `${this.from}_${this.width}` : undefined;
  }

  set text(text) {
    const [from, width] = (text ?? "").split("_").map(Number);
    this.#place(from || 0, width || 1);
  }

  /** @param {number} from @param {number} width */
  moveTo(from, width) {
    this.#place(from, width);
    this.#changed();
  }

  reset() {
    this.moveTo(0, 1);
  }

  /** @param {number} factor @param {number} pivot the point that does not move, as a fraction of the view */
  by(factor, pivot) {
    const width = Math.max(this.width / factor, MIN_WIDTH);
    this.moveTo(this.from + pivot * (this.width - width), width);
  }

  /** @param {number} share a fraction of the view's width */
  pan(share) {
    this.moveTo(this.from + share * this.width, this.width);
  }

  /**
   * A drag pans. A pinch, a double click and the wheel with Ctrl zoom; the wheel alone is left to scroll the page.
   * @param {HTMLElement} area
   */
  followGesturesOn(area) {
    /** Where each pointer that is down was last seen. @type {Map<number, number>} */
    const down = new Map();
    const shareAt = (/** @type {MouseEvent} */ event) =>
      (event.clientX - area.getBoundingClientRect().left) / area.clientWidth;
    area.addEventListener("pointerdown", (event) => {
      if (event.button === 0) {
        down.set(event.pointerId, shareAt(event));
        area.setPointerCapture(event.pointerId);
      }
    });
    area.addEventListener("lostpointercapture", (event) => down.delete(event.pointerId));
    area.addEventListener("pointermove", (event) => {
      const [before, now] = [down.get(event.pointerId), shareAt(event)];
      const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
      if (before === undefined || before === now) {
        return;
      }
      down.set(event.pointerId, now);
      if (other === undefined) {
        this.pan(before - now);
      } else if ((now - other) * (before - other) > 0) {
        this.by((now - other) / (before - other), other);
      }
    });
    area.addEventListener("dblclick", (event) => this.by(4, shareAt(event)));
    area.addEventListener(
      "wheel",
      (event) => {
        if (event.ctrlKey || event.metaKey) {
          event.preventDefault();
          this.by(2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE), shareAt(event));
        }
      },
      { passive: false },
    );
  }

  /** @param {number} from @param {number} width */
  #place(from, width) {
    this.width = Math.max(MIN_WIDTH, Math.min(width, 1));
    this.from = Math.max(0, Math.min(from, 1 - this.width));
  }
}
