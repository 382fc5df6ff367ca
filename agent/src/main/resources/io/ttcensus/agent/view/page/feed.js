// The latest report: the one in a saved page, or else the agent's, once a second.
import { setting } from "page/address.js";
import { ask, SILENT } from "page/agent.js";

const POLL_MILLIS = 1000;
export const RATES_KEPT = 60;

export class Feed {
  #embedded = document.getElementById("report");
  isSaved = Boolean(this.#embedded);
  /** @type {Report | undefined} */
  report = this.#embedded ? JSON.parse(this.#embedded.textContent) : undefined;
  /** Why the report is out of date, if it is. @type {string | undefined} */
  trouble;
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

  /** Starts to poll the window that the address names, unless it does already. */
  follow() {
    const wanted = setting("window") === "recent" ? "recent" : "all";
    if (!this.isSaved && wanted !== this.#window) {
      this.#window = wanted;
      this.#poll();
    }
  }

  async #poll() {
    const turn = ++this.#polls;
    const { report, trouble } = await ask(
      { window: this.#window },
      (cause) => turn === this.#polls && this.#fail(cause ?? this.trouble ?? SILENT),
    );
    if (turn !== this.#polls) {
      return;
    }
    setTimeout(() => this.#pollWhenSeen(turn), POLL_MILLIS);
    if (report) {
      this.#take(report);
    } else {
      this.#fail(trouble);
    }
  }

  /** A tab that nobody looks at costs the agent nothing. @param {number} after the turn that this one follows */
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
    this.trouble = undefined;
    this.#arrivedMillis = Date.now();
    this.#changed();
  }

  /** @param {string | undefined} trouble */
  #fail(trouble) {
    this.trouble = trouble;
    this.rates.clear();
    this.#changed();
  }
}
