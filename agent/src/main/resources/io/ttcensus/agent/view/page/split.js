// The fits of `report --split`.
import { byId, el, heading, show, table } from "page/dom.js";
import { verdictOf } from "page/families.js";
import { shortList } from "page/more.js";
import { count, ifKnown, percent, time } from "page/units.js";

const GROUPS_AT_FIRST = 20;

/** @param {SplitGroup} group */
function cellsOf({ family, function: name, values, ops, seconds, fit }) {
  return [
    el("td.text", `${family}/${name} ${values}`),
    ...[time(seconds), count(ops)].map((figure) => el("td", figure)),
    ...[fit.fixedSeconds, fit.fixedStandardError, fit.perTileSeconds, fit.perTileStandardError].map((each) =>
      el("td", ifKnown(each, time)),
    ),
    el("td", ifKnown(fit.worstError, percent)),
    el("td", verdictOf(fit)),
  ];
}

/** @returns {(workload: Workload) => void} */
export function splitView() {
  const shorten = shortList("splits", "groups");
  return ({ split, goodShare }) => {
    byId("split").hidden = !split;
    if (!split) {
      return;
    }
    const title = `Fits split by ${split.columns.join(", ")}`;
    const shares = `a good fit explains ${percent(goodShare.bySplit ?? 0)} of clean time, against ${ifKnown(goodShare.byFamily, percent)} by family`;
    const head = [
      el("th.text", "group"),
      ...["time", "ops", "fixed", "±", "per tile", "±", "worst row", "verdict"].map((each) => el("th", each)),
    ];
    const groups = split.groups.toSorted((a, b) => b.seconds - a.seconds);
    show(
      byId("split-table"),
      heading(title, shares),
      table(title, head, shorten(groups, GROUPS_AT_FIRST).map(cellsOf)),
    );
  };
}
