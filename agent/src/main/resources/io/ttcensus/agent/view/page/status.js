// Whether the figures are live: the workload's state, any workload's hang, and an agent that cannot be reached.
import { link } from "page/address.js";
import { anchor, byId, el, show } from "page/dom.js";
import { currentRoute, currentView, isSaved } from "page/routes.js";
import { duration, unbroken } from "page/units.js";

export const STATES = { hung: "Hung", running: "Running", idle: "Idle" };

/** @typedef {import("page/feed.js").Feed} Feed */
/** @typedef {{ name: string, now?: Now }} Watched */

/** A workload that waits for one that hangs, as decode does for its prefill, is not idle. @param {Watched[]} all @param {Watched | undefined} shown */
function stateOf(all, shown) {
  const worst = Object.entries(STATES).find(([state]) =>
    (shown ? [shown] : all).some(({ now }) => now?.state === state),
  );
  return worst?.[0] === "idle" && all.some(({ now }) => now?.hang) ? "Hang elsewhere" : (worst?.[1] ?? "Connected");
}

/** @param {Feed} feed @param {Watched[]} all @param {Watched | undefined} shown */
function statusOf({ failure, answer, isWaiting }, all, shown) {
  if (isSaved || failure) {
    return isSaved ? "Saved report" : "Unreachable";
  }
  if (isWaiting && !answer) {
    return "Loading…";
  }
  return currentRoute().changes ? stateOf(all, shown) : "From the history";
}

/** @param {Feed} feed @param {Report | Host} answer @param {Workload | undefined} workload */
export function showStatus(feed, answer, workload) {
  const all = answer.workloads;
  const status = statusOf(feed, all, workload);
  byId("status").dataset.status = status;
  show(byId("status"), status);

  const hangs = (currentView() === "workload" ? all : []).flatMap(({ name, now }) => {
    const words = now?.hang && unbroken(now.hang.sentence);
    if (!words) {
      return [];
    }
    return el("li", name === workload?.name ? words : anchor(link({ workload: name }), `${name}: ${words}`));
  });
  show(byId("hang"), hangs);
  show(byId("lead"), answer.source.hostOpsWarning);
  show(byId("refusal"), feed.refusal && `The agent says: ${feed.refusal}.`);

  byId("unreachable").hidden = !feed.failure;
  document.body.classList.toggle("stale", Boolean(feed.failure));
  show(byId("failure"), feed.failure);
  showAge(feed);
}

/** Kept out of the alert element, which a screen reader would otherwise repeat each second. @param {Feed} feed */
export function showAge({ answer, ageSeconds }) {
  show(byId("age"), answer && `These figures are ${duration(ageSeconds)} old. `, "The page keeps trying.");
}
