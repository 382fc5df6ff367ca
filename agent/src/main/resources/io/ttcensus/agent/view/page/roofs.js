// Draws variants against their chip's limits: a roofline for those with math, and DRAM use for the rest.
import { svgElement } from "page/dom.js";
import { number } from "page/units.js";

const HEIGHT = 270;
const TOP = 26;
const BOTTOM = HEIGHT - 40;
const LETTER_PIXELS = 6.5;
const LINE_PIXELS = 14;
const MAX_LABELS = 6;
const MARKERS_TRIED = 30;
/** The width of the column for ops with no tensor in DRAM, whose arithmetic intensity is infinite. */
const L1_PIXELS = 52;

/** @typedef {import("page/variants.js").NamedVariant} NamedVariant */
/** @typedef {{ variant: NamedVariant, x: number, y: number }} Marker */
/** @typedef {{ width: number, axes: Element[], markers: Marker[] }} Layout */

/** @param {string} style @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 */
function line(style, x1, y1, x2, y2) {
  return svgElement("line", { class: style, x1, y1, x2, y2 });
}

/** @param {string} anchor @param {number} x @param {number} y @param {string} text */
function words(anchor, x, y, text) {
  return svgElement("text", { "text-anchor": anchor, x, y }, text);
}

/** A logarithmic axis over whole powers of ten. @param {number[]} values @param {number} from @param {number} to */
function decades(values, from, to) {
  const least = Math.floor(Math.log10(Math.min(...values)));
  const most = Math.ceil(Math.log10(Math.max(...values)));
  return {
    ticks: Array.from({ length: most - least + 1 }, (_, index) => 10 ** (least + index)),
    at: (/** @type {number} */ value) => from + ((to - from) * (Math.log10(value) - least)) / (most - least),
  };
}

/** @param {NamedVariant[]} variants each with a use of math @param {number} width @returns {Layout} */
export function mathLayout(variants, width) {
  const left = 46;
  const inL1 = variants.some((each) => each.intensity === undefined);
  const right = width - 16 - (inL1 ? L1_PIXELS : 0);
  const column = width - L1_PIXELS / 2;
  const across = decades([0.1, 10, ...variants.flatMap((each) => each.intensity ?? [])], left, right);
  const up = decades([0.1, 1, ...variants.flatMap((each) => each.mathUse ?? [])], BOTTOM, TOP);
  const foot = Math.max(across.ticks[0], up.ticks[0]);
  const ridge = across.at(1);
  const axes = [
    across.ticks.flatMap((tick) => [
      line("grid", across.at(tick), TOP, across.at(tick), BOTTOM),
      words("middle", across.at(tick), BOTTOM + 16, number(tick)),
    ]),
    (up.ticks.length > 2 ? up.ticks : [0.1, 0.2, 0.5, 1]).flatMap((tick) => [
      line("grid", left, up.at(tick), width, up.at(tick)),
      words("end", left - 6, up.at(tick) + 4, `${number(100 * tick)}%`),
    ]),
    inL1 ? [line("grid", column, TOP, column, BOTTOM), words("middle", column, BOTTOM + 16, "all in L1")] : [],
    line("roof", across.at(foot), up.at(foot), ridge, TOP),
    line("roof", ridge, TOP, width, TOP),
    words("end", ridge - 16, TOP - 12, "← DRAM-bound"),
    words("start", ridge + 16, TOP - 12, "math-bound →"),
    words("middle", (left + width) / 2, HEIGHT - 6, "math for each byte of DRAM (1 = both limits meet)"),
  ].flat();
  const markers = variants.map((variant) => ({
    variant,
    x: variant.intensity === undefined ? column : across.at(variant.intensity),
    y: up.at(variant.mathUse ?? 1),
  }));
  return { width, axes, markers };
}

/** Each cause has a horizontal track. @param {NamedVariant[]} variants each with a use of DRAM @param {number} width @returns {Layout} */
export function dramLayout(variants, width) {
  const left = 92;
  const causes = [...new Set(variants.map((each) => each.cause))].sort();
  const across = (/** @type {number} */ use) => left + use * (width - 20 - left);
  const track = (/** @type {string} */ cause) => TOP + ((causes.indexOf(cause) + 0.5) * (BOTTOM - TOP)) / causes.length;
  const axes = [
    [0, 0.25, 0.5, 0.75, 1].flatMap((tick) => [
      line(tick === 1 ? "roof" : "grid", across(tick), TOP, across(tick), BOTTOM),
      words("middle", across(tick), BOTTOM + 16, `${100 * tick}%`),
    ]),
    causes.map((cause) => words("end", left - 16, track(cause) + 4, cause)),
    words("end", width - 16, TOP - 12, "DRAM's limit"),
    words("middle", across(0.5), HEIGHT - 6, "use of DRAM's bandwidth"),
  ].flat();
  const markers = variants.map((variant) => ({ variant, x: across(variant.dramUse ?? 0), y: track(variant.cause) }));
  return { width, axes, markers };
}

/** Labels the costliest markers, below or above, where the label hides nothing. @param {Layout} layout @param {(marker: Marker) => number} radius */
function labels({ width, markers }, radius) {
  /** @type {{ x: number, y: number, half: number, text: string }[]} */
  const placed = [];
  for (const marker of markers.slice(0, MARKERS_TRIED)) {
    const half = (marker.variant.op.length * LETTER_PIXELS) / 2;
    const x = Math.max(Math.min(marker.x, width - half), half);
    const clear = (/** @type {number} */ y) =>
      y > TOP &&
      y < BOTTOM &&
      placed.every((old) => Math.abs(old.x - x) > old.half + half || Math.abs(old.y - y) > LINE_PIXELS) &&
      markers.every((other) => Math.abs(other.x - x) > half || Math.abs(other.y - y) > LINE_PIXELS / 2);
    const y = [1, -1].map((side) => marker.y + side * (radius(marker) + 9)).find(clear);
    if (y !== undefined && placed.length < MAX_LABELS) {
      placed.push({ x, y, half, text: marker.variant.op });
    }
  }
  return placed.map(({ x, y, text }) =>
    svgElement("text", { class: "label", "text-anchor": "middle", x, y: y + 4 }, text),
  );
}

/** @param {Layout} layout @param {number} maxSeconds the time that has the largest marker @param {NamedVariant} chosen */
export function picture(layout, maxSeconds, chosen) {
  const radius = (/** @type {Marker} */ marker) => 3 + 9 * Math.sqrt(marker.variant.seconds / maxSeconds);
  const circle = (/** @type {Marker} */ marker, /** @type {string} */ style, /** @type {number} */ r) =>
    svgElement("circle", { class: style, cx: marker.x, cy: marker.y, r });
  return svgElement(
    "svg",
    { width: layout.width, height: HEIGHT, "aria-hidden": "true" },
    ...layout.axes,
    ...layout.markers.map((marker) => circle(marker, `marker ${marker.variant.cause}`, radius(marker))),
    ...layout.markers
      .filter((marker) => marker.variant === chosen)
      .map((marker) => circle(marker, "ring", radius(marker) + 2)),
    ...labels(layout, radius),
  );
}
