// The latest report: the one in a saved page, or else the agent's, once a second.
import { setting } from "page/address.js";
import { fetchReport, NO_RESPONSE } from "page/agent.js";

const POLL_MILLIS = 1000;
export const RATES_KEPT = 60;

export class Feed {
  #embedded = document.getElementById("report");
  isSaved = Boolean(this.#embedded);
  /** @type {Report | undefined} */
  report = this.#embedded ? JSON.parse(this.#embedded.textContent) : undefined;
  /** Why the report is out of date, if it is. @type {string | undefined} */
  failure;
  /** By workload, its tokens a second at each poll, oldest first. @type {Map<string, number[]>} */
  rates = new Map();
  #arrivedMillis = 0;
  #window = "";
  #polls = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** By the browser's clock, since the agent's may differ. */
  get ageSeconds() {
    return (Date.now() - this.#arrivedMillis) / 1000;
  }

  /** Starts polling the window that the URL names, unless it is already doing so. */
  follow() {
    const wanted = setting("window") === "recent" ? "recent" : "all";
    if (!this.isSaved && wanted !== this.#window) {
      this.#window = wanted;
      this.#poll();
    }
  }

  async #poll() {
    const turn = ++this.#polls;
    const { report, failure } = await fetchReport(
      { window: this.#window },
      (cause) => turn === this.#polls && this.#fail(cause ?? this.failure ?? NO_RESPONSE),
    );
    if (turn !== this.#polls) {
      return;
    }
    setTimeout(() => this.#pollWhenSeen(turn), POLL_MILLIS);
    if (report) {
      this.#take(report);
    } else {
      this.#fail(failure);
    }
  }

  /** Does not poll while the tab is hidden. @param {number} after the number of the previous poll */
  #pollWhenSeen(after) {
    if (document.hidden) {
      document.addEventListener("visibilitychange", () => this.#pollWhenSeen(after), { once: true });
    } else if (after === this.#polls) {
      this.#poll();
    }
  }

  /** @param {Report} report */
  #take(report) {
    this.rates = new Map(
      report.workloads.map(({ name, now }) => [
        name,
        now ? [...(this.rates.get(name) ?? []), now.tokensPerSecond ?? 0].slice(-RATES_KEPT) : [],
      ]),
    );
    this.report = report;
    this.failure = undefined;
    this.#arrivedMillis = Date.now();
    this.#changed();
  }

  /** @param {string | undefined} failure */
  #fail(failure) {
    this.failure = failure;
    this.rates.clear();
    this.#changed();
  }
}
