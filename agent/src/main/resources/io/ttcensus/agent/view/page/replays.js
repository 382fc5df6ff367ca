// Why descriptors are replayed, and the latest that were replayed or failed.
import { byId, el, heading, show, table } from "page/dom.js";
import { count, keyName, moment, time } from "page/units.js";

/** @type {Workload | undefined} */
let listed;

/** @param {Workload} workload */
export function showReplays(workload) {
  // New lines are added at the top, so the list is frozen while it is scrolled down.
  const scrolled = Boolean(byId("replays").querySelector(".scroller")?.scrollTop);
  const held = scrolled && listed?.name === workload.name ? listed : workload;
  const note = `their causes, and the latest ${held.incidents.length}${held === workload ? "" : ", paused while you scroll"}`;
  listed = held;
  const lines = held.incidents
    .toReversed()
    .map((event) => [
      el("td.text", keyName(event)),
      el("td", time(event.seconds)),
      el("td", String(event.device)),
      el("td", count(event.rearms)),
      el("td", event.failed ? el("span.badge.alarm", "failed") : "replayed"),
      el("td.text", moment(event.at)),
      el("td.text", event.after && keyName(event.after)),
    ]);
  const head = [
    el("th.text", "row"),
    ...["took", "chip", "re-arms", "outcome"].map((title) => el("th", title)),
    ...["ended, UTC", "after"].map((title) => el("th.text", title)),
  ];
  show(
    byId("replays"),
    heading("Replays and failures", lines.length > 0 ? note : "none was recorded"),
    el(
      "ul.causes",
      workload.replayCauses.map((cause) => el("li", cause.sentence)),
    ),
    lines.length > 0 && table("The latest replays and failures", head, lines),
  );
}
