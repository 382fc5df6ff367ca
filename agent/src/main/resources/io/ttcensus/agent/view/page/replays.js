// Why descriptors are replayed, and the latest that were replayed or failed.
import { byId, el, heading, show, table } from "page/dom.js";
import { count, keyName, moment, time } from "page/units.js";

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
      el("td.text", keyName(incident)),
      el("td", time(incident.seconds)),
      el("td", String(incident.device)),
      el("td", count(incident.rearms)),
      el("td", incident.failed ? el("span.badge.alarm", "failed") : "replayed"),
      el("td.text", moment(incident.at)),
      el("td.text", incident.after && keyName(incident.after)),
    ]);
  const head = [
    el("th.text", "row"),
    ...["took", "chip", "re-arms", "outcome"].map((title) => el("th", title)),
    ...["ended, UTC", "after"].map((title) => el("th.text", title)),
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
