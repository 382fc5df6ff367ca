// Why descriptors are replayed, and the latest that were replayed or failed.
import { byId, el, heading, show, table } from "page/dom.js";
import { count, keyName, time } from "page/units.js";

/** @type {Workload | undefined} */
let listed;

/** @param {Workload} workload */
export function showReplays(workload) {
  // New lines come in at the top, and would push away what a reader has scrolled to.
  const scrolled = Boolean(byId("replays").querySelector(".scroller")?.scrollTop);
  const held = scrolled && listed?.name === workload.name ? listed : workload;
  const note = `their causes, and the latest ${held.incidents.length}${held === workload ? "" : ", held while you scroll"}`;
  listed = held;
  const lines = held.incidents
    .toReversed()
    .map((incident) => [
      el("td.text", new Date(incident.at).toISOString().slice(0, -1).replace("T", " ")),
      el("td.text", keyName(incident)),
      el("td.text", incident.after && keyName(incident.after)),
      el("td", String(incident.device)),
      el("td", time(incident.seconds)),
      el("td", count(incident.rearms)),
      el("td", incident.failed ? el("span.badge.alarm", "failed") : "replayed"),
    ]);
  const head = [
    ...["ended, UTC", "row", "after"].map((title) => el("th.text", title)),
    ...["chip", "took", "re-arms", "outcome"].map((title) => el("th", title)),
  ];
  show(
    byId("replays"),
    heading("Replays and failures", lines.length > 0 ? note : "none is on record"),
    el(
      "ul.causes",
      workload.replayCauses.map((cause) => el("li", cause.sentence)),
    ),
    lines.length > 0 && table("The latest replays and failures", head, lines),
  );
}
