// Where the time goes: one bar, and its parts by size.
import { COLOURED, colourOf } from "./colours.js";
import { byId, el, having, heading, show, sized } from "./dom.js";
import { onSlowestChip, perToken, rankedFamilies, recoverySeconds, rowsOf, sum } from "./totals.js";
import { count, percent, printable, time } from "./units.js";

const LEAST_MISMATCH = 0.05;

/** @typedef {{ name: string, colour: string, seconds: number }} Part */

/** @param {Workload} workload */
export function showBreakdown(workload) {
  const clean = cleanParts(workload);
  const apart = partsApart(workload);
  const parts = [...clean, ...apart];
  const whole = sum(parts, (part) => part.seconds);
  const largest = Math.max(...parts.map((part) => part.seconds));
  const line = (/** @type {Part} */ part) =>
    el(
      `li.${part.colour}`,
      having(el("span.name", part.name), { title: printable(part.name) }),
      el("span.track", sized(el("i"), part.seconds / largest)),
      el("span.time", time(part.seconds)),
      el("span.share", percent(part.seconds / whole)),
    );
  const slices = parts.map((part) =>
    having(sized(el(`i.${part.colour}`), part.seconds / whole), { title: printable(part.name) }),
  );
  show(
    byId("breakdown"),
    heading(workload.tokens > 0 ? "Where a token's time goes" : "Where the time goes", scope(workload)),
    having(el("div.stack", slices), { "aria-hidden": "true" }),
    el("ol.parts", clean.map(line)),
    el("ul.parts.apart", apart.map(line)),
    mismatch(whole, workload.pace.tokenSeconds),
  );
}

/** @param {number} whole @param {number | undefined} token */
function mismatch(whole, token) {
  if (token === undefined || Math.abs(whole - token) <= LEAST_MISMATCH * token) {
    return undefined;
  }
  const cause = whole > token ? "some overlap, or lie in no timed step" : "the rest is not accounted for";
  return el("p.note", `These add up to ${time(whole)}, but a token takes ${time(token)}: ${cause}.`);
}

/** @param {Workload} workload */
function scope({ chips, tokens }) {
  const span = tokens > 0 ? `mean over all ${count(tokens, "token")}` : "totals, since no steps were counted";
  return chips ? `on chip ${chips.slowestDevice}, the slowest of ${chips.devices.length}; ${span}` : span;
}

/** @param {Workload} workload @returns {Part[]} */
function cleanParts(workload) {
  const parts = rankedFamilies(workload).map(({ family, seconds }) => ({
    name: family.family,
    colour: colourOf(family.family),
    seconds: perToken(workload, seconds),
  }));
  const rest = parts.slice(COLOURED);
  const others = { name: `${rest.length} other families`, colour: "rest", seconds: sum(rest, (part) => part.seconds) };
  return rest.length > 1 ? [...parts.slice(0, COLOURED), others] : parts;
}

/** @param {Workload} workload @returns {Part[]} */
function partsApart(workload) {
  const batches = rowsOf(workload).flatMap((row) => row.batches);
  return [
    { name: "in batches", colour: "batched", seconds: perToken(workload, onSlowestChip(workload, batches, "seconds")) },
    { name: "recovery", colour: "recovering", seconds: perToken(workload, recoverySeconds(workload)) },
    { name: "outside descriptors", colour: "outside", seconds: workload.pace.outsideSecondsPerToken ?? 0 },
  ].filter((part) => part.seconds > 0);
}
