// The first screen: what needs attention on the host, and its workloads.
import { link } from "page/address.js";
import { attentionLine, subjectOf } from "page/attention.js";
import { anchor, byId, el, show, table } from "page/dom.js";
import { shortList } from "page/more.js";
import { STATES } from "page/status.js";
import { count, ifKnown, moment, number, time } from "page/units.js";

const ITEMS_AT_FIRST = 10;
const WORKLOADS_AT_FIRST = 12;

/** @param {Attention} item @param {Host} host */
function addressOf(item, { workloads }) {
  if (item.workload === undefined) {
    return link({ at: "cards" });
  }
  // The live view has only the totals of some ended workloads, and the history has all of them.
  return workloads.some(({ name }) => name === item.workload)
    ? link({ workload: item.workload, window: item.recent ? "recent" : undefined, ...subjectOf(item) })
    : link({ view: "history", name: item.workload });
}

/** @param {HostWorkload} workload */
function cellsOf({ name, now, steps, slowSteps, stepP50Seconds, latencyP99Seconds, lastStep, build }) {
  const style = { hung: "alarm", running: "good", idle: "" }[now?.state ?? "idle"];
  return [
    el("td.text", anchor(link({ workload: name }), name)),
    el("td.text", now && el(`span.badge.${style}`, STATES[now.state])),
    el("td", ifKnown(now?.tokensPerSecond, number)),
    el("td", ifKnown(latencyP99Seconds, time)),
    el("td", ifKnown(stepP50Seconds, time)),
    el("td", count(steps)),
    el("td", slowSteps > 0 && count(slowSteps)),
    el("td.text", lastStep && moment(lastStep).slice(0, -4)),
    el("td.text", build),
  ];
}

/** @returns {(host: Host) => void} */
export function hostView() {
  const shortenItems = shortList("items");
  const shortenWorkloads = shortList("workloads");
  return (host) => {
    const { attention, workloads, shrunkWorkloads } = host;
    show(byId("host-name"), host.source.host);
    byId("attention").hidden = workloads.length + attention.length === 0;
    byId("all-well").hidden = attention.length > 0;
    show(
      byId("attention-list"),
      shortenItems(attention, ITEMS_AT_FIRST).map((item) => attentionLine(item, addressOf(item, host))),
    );

    byId("workloads").hidden = workloads.length === 0;
    const head = [
      ...["workload", "state"].map((title) => el("th.text", title)),
      ...["tokens a second, now", "inter-token p99", "step p50", "steps", "slow"].map((title) => el("th", title)),
      ...["latest step, UTC", "build"].map((title) => el("th.text", title)),
    ];
    show(
      byId("workload-list"),
      table("Workloads", head, shortenWorkloads(workloads, WORKLOADS_AT_FIRST).map(cellsOf)),
      shrunkWorkloads > 0 && el("p.note", "Older ones are in ", anchor(link({ view: "history" }), "the history"), "."),
    );
  };
}
