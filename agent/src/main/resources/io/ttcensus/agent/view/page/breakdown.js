// Where the time goes: one bar, its parts by size, and each family's share of those parts.
import { COLOURED, colourOf } from "page/colours.js";
import { byId, el, withAttributes, heading, slowStepNote, show, sized, table } from "page/dom.js";
import { count, ifKnown, percent, printable, shownSeconds, sum, time } from "page/units.js";

/** @typedef {{ name: string, colour: string, seconds: number, share: number, note?: string }} Slice */

const TIME_PARTS = ["clean", "warm_up", "recovered", "failed", "batched"];

/** @param {Part} part @returns {Slice} */
function sliceOf(part) {
  const colour = part.kind === "family" ? colourOf(part.name) : part.kind;
  return { name: part.name, colour, seconds: shownSeconds(part), share: part.share, note: part.meanNote };
}

/** Merges the families that have no colour of their own into one slice. @param {Slice[]} slices */
function withRestMerged(slices) {
  const rest = slices.slice(COLOURED);
  const others = {
    name: `${rest.length} other families`,
    colour: "rest",
    seconds: sum(rest.map((slice) => slice.seconds)),
    share: sum(rest.map((slice) => slice.share)),
  };
  return rest.length > 1 ? [...slices.slice(0, COLOURED), others] : slices;
}

/** The parts of the costliest families that have more than clean time. @param {Part[]} families */
function partsByFamily(families) {
  const mixed = families.filter(({ parts = [] }) => parts.some(({ part }) => part !== "clean")).slice(0, COLOURED);
  const columns = TIME_PARTS.filter((name) => mixed.some(({ parts = [] }) => parts.some(({ part }) => part === name)));
  const lines = mixed.map(({ name, parts = [] }) => {
    const seconds = new Map(parts.map((each) => [each.part, shownSeconds(each)]));
    return [
      el(`td.text.name.${colourOf(name)}`, name),
      ...columns.map((column) => el("td", ifKnown(seconds.get(column), time, ""))),
      el("td", time(sum([...seconds.values()]))),
    ];
  });
  const head = [el("th.text", "family"), ...[...columns, "in all"].map((name) => el("th", name.replace("_", "-")))];
  return lines.length > 0 && table("The parts of each family's time", head, lines);
}

/** @param {Workload} workload */
export function showBreakdown({ breakdown, tokens }) {
  const families = breakdown.parts.filter((part) => part.kind === "family");
  const clean = withRestMerged(families.map(sliceOf));
  const apart = breakdown.parts.filter((part) => part.kind !== "family").map(sliceOf);
  const slices = [...clean, ...apart];
  const largest = Math.max(...slices.map((slice) => slice.share));
  const line = (/** @type {Slice} */ slice) =>
    el(
      `li.${slice.colour}`,
      withAttributes(el("span.name", slice.name), { title: printable(slice.name) }),
      el("span.track", sized(el("i"), slice.share / largest)),
      el("span.time", time(slice.seconds)),
      el("span.share", percent(slice.share)),
      slowStepNote(slice.note),
    );
  const bar = slices.map((slice) =>
    withAttributes(sized(el(`i.${slice.colour}`), slice.share), { title: printable(slice.name) }),
  );
  const span = tokens > 0 ? `mean over ${count(tokens, "token")}` : "totals, since no steps were counted";
  show(
    byId("breakdown"),
    heading(
      tokens > 0 ? "Where a token's time goes" : "Where the time goes",
      [breakdown.scope, span].filter(Boolean).join("; "),
    ),
    withAttributes(el("div.stack", bar), { "aria-hidden": "true" }),
    el("ol.parts", clean.map(line)),
    el("ul.parts.apart", apart.map(line)),
    breakdown.note && el("p.note", breakdown.note),
    partsByFamily(families),
  );
}
