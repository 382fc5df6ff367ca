// Where the time goes: one bar, and its parts by size.
import { COLOURED, colourOf } from "page/colours.js";
import { byId, el, withAttributes, heading, slowStepNote, show, sized } from "page/dom.js";
import { count, percent, printable, shownSeconds, sum, time } from "page/units.js";

/** @typedef {{ name: string, colour: string, seconds: number, share: number, note?: string }} Slice */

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

/** @param {Workload} workload */
export function showBreakdown({ breakdown, tokens }) {
  const clean = withRestMerged(breakdown.parts.filter((part) => part.kind === "family").map(sliceOf));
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
  );
}
