// Whether the figures are live: the workload's state, a hang, and an agent that cannot be reached.
import { byId, show } from "page/dom.js";
import { duration, unbroken } from "page/units.js";

const STATES = { unknown: "Connected", running: "Running", idle: "Idle", hung: "Hung" };

/** @typedef {import("page/feed.js").Feed} Feed */

/** @param {Feed} feed @param {Workload | undefined} workload */
export function showStatus(feed, workload) {
  const status = feed.isSaved
    ? "Saved report"
    : feed.failure
      ? "Unreachable"
      : STATES[workload?.now?.state ?? "unknown"];
  byId("status").dataset.status = status;
  show(byId("status"), status);

  const hang = workload?.now?.hang;
  byId("hang").hidden = !hang;
  show(byId("hang"), hang && unbroken(hang.sentence));

  byId("unreachable").hidden = !feed.failure;
  document.body.classList.toggle("stale", Boolean(feed.failure));
  show(byId("failure"), feed.failure);
  showAge(feed);
}

/** Kept out of the alert element, which a screen reader would otherwise repeat each second. @param {Feed} feed */
export function showAge({ report, ageSeconds }) {
  show(byId("age"), report && `These figures are ${duration(ageSeconds)} old. `, "The page keeps trying.");
}
