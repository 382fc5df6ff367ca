// The figures of the present view: the report in a saved page, or else the agent's answer, once a second if it changes.
import { fetchJson, NO_RESPONSE, urlOf } from "page/agent.js";
import { byId } from "page/dom.js";
import { currentRoute, isSaved } from "page/routes.js";

const POLL_MILLIS = 1000;
export const RATES_KEPT = 60;

export class Feed {
  /** @type {Report | Host | EntryList | undefined} */
  answer = isSaved ? JSON.parse(byId("report").textContent) : undefined;
  /** Why the answer is out of date, if it is. @type {string | undefined} */
  failure;
  /** Why the agent has no answer for this address. @type {string | undefined} */
  refusal;
  /** Whether the present address is still waiting for its first answer. */
  isWaiting = false;
  /** By workload, its tokens a second at each poll, oldest first. @type {Map<string, number[]>} */
  rates = new Map();
  #arrivedMillis = 0;
  /** @type {import("page/routes.js").Route | undefined} */
  #route;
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

  /** Starts to fetch what the URL names, unless it is already doing so. */
  follow() {
    const wanted = currentRoute();
    if (isSaved || (this.#route && urlOf(wanted).href === urlOf(this.#route).href)) {
      return;
    }
    if (wanted.path !== this.#route?.path || !wanted.changes) {
      this.answer = undefined;
    }
    this.#route = wanted;
    this.refusal = undefined;
    this.isWaiting = true;
    this.#poll(wanted);
  }

  /** @param {import("page/routes.js").Route} route */
  async #poll(route) {
    const turn = ++this.#polls;
    const { answer, failure, refusal } = await fetchJson(
      route,
      (cause) => turn === this.#polls && this.#fail(cause ?? this.failure ?? NO_RESPONSE),
    );
    if (turn !== this.#polls) {
      return;
    }
    if (route.changes || failure) {
      setTimeout(() => this.#pollWhenSeen(route, turn), POLL_MILLIS);
    }
    if (failure) {
      this.#fail(failure);
    } else {
      this.#take(answer, refusal);
    }
  }

  /** Does not poll while the tab is hidden. @param {import("page/routes.js").Route} route @param {number} after the number of the previous poll */
  #pollWhenSeen(route, after) {
    if (document.hidden) {
      document.addEventListener("visibilitychange", () => this.#pollWhenSeen(route, after), { once: true });
    } else if (after === this.#polls) {
      this.#poll(route);
    }
  }

  /** @param {Feed["answer"]} answer @param {string | undefined} refusal */
  #take(answer, refusal) {
    this.rates = new Map(
      (answer && "workloads" in answer ? answer.workloads : []).map(({ name, now }) => [
        name,
        now ? [...(this.rates.get(name) ?? []), now.tokensPerSecond ?? 0].slice(-RATES_KEPT) : [],
      ]),
    );
    this.answer = answer;
    this.refusal = refusal;
    this.failure = undefined;
    this.isWaiting = false;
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
