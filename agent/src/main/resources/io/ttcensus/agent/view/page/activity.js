// Tells from successive reports whether a workload is running, and how fast. The report itself has only totals.
import { rowsOf, sum } from "./totals.js";

const WINDOW_MILLIS = 5000;
const QUIET_MILLIS = 3000;
const GAP_MILLIS = 15000;
const QUIET_STEPS = 3;
export const RATES_KEPT = 60;

/** @typedef {{ at: number, tokens: number, seconds: number, work: number }} Sample */

export class Activity {
  /** @type {"unknown" | "running" | "idle"} */
  state = "unknown";
  /** Tokens a second at each poll, oldest first, and 0 where no step had ended lately. @type {number[]} */
  rates = [];
  /** @type {Sample[]} */
  #samples = [];
  #movedAt = 0;

  /** @param {Workload} workload @param {number} at in milliseconds */
  observe(workload, at) {
    const brackets = rowsOf(workload).flatMap((row) => [row, ...row.batches]);
    const work = workload.tokens + sum(brackets, (each) => each.ops + each.recoveredOps + each.failedOps);
    const sample = { at, work, tokens: workload.timedSteps.tokens, seconds: workload.timedSteps.seconds };
    const last = this.#samples.at(-1);
    // Counts that fell are another agent's, and after a gap nobody knows when the work was done.
    if (!last || work < last.work || at - last.at > GAP_MILLIS) {
      this.state = "unknown";
      this.rates = [];
      this.#samples = [sample];
      this.#movedAt = at;
      return;
    }
    const slowStepsMillis = QUIET_STEPS * 1000 * (workload.pace.stepP50Seconds ?? 0);
    if (work > last.work) {
      this.state = "running";
      this.#movedAt = at;
    } else if (at - this.#movedAt > Math.max(QUIET_MILLIS, slowStepsMillis)) {
      this.state = "idle";
    }
    const recent = this.#samples.filter((each) => at - each.at <= Math.max(WINDOW_MILLIS, slowStepsMillis));
    const first = recent[0] ?? last;
    this.#samples = [...recent, sample];
    if (this.state !== "unknown") {
      // Over the steps' own time, since the page's polls and the agent's are out of phase.
      const seconds = sample.seconds - first.seconds;
      const rate = this.state === "running" && seconds > 0 ? (sample.tokens - first.tokens) / seconds : 0;
      this.rates = [...this.rates, rate].slice(-RATES_KEPT);
    }
  }
}
