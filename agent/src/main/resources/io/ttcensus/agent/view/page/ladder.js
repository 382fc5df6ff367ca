// The results of `ttcensus ladder`: each row's time against its batch depth, and what batching each family saves.
import { colourOf } from "page/colours.js";
import { byId, el, withAttributes, show, table } from "page/dom.js";
import { Plot } from "page/plot.js";
import { count, ifKnown, keyName, number, percent, printable, rowName, time, unbroken } from "page/units.js";

/** @param {number | undefined} seconds @param {number | undefined} error */
function estimate(seconds, error) {
  return ifKnown(seconds, time) + ifKnown(error, (known) => ` ± ${time(known)}`, "");
}

/** @param {LadderRow} row @param {HTMLElement} grid */
function addPanel(row, grid) {
  const frame = withAttributes(el("div.plot"), {
    "aria-label": `Time against depth for ${printable(rowName(row))}; the arrow keys read its points`,
  });
  const roundTrip = estimate(row.roundTripSeconds, row.roundTripStandardError);
  const perCopy = estimate(row.perCopySeconds, row.perCopyStandardError);
  const words = el("p.equation", unbroken(`round trip ${roundTrip}, each copy ${perCopy}`));
  const title = el("div.heading", el("h3.name", keyName(row)), el("span.badge", row.verdict.replaceAll("_", " ")));
  grid.append(el(`section.${colourOf(row.family)}`, title, frame, words));
  const points = row.depths.map((each) => ({
    id: String(each.depth),
    words: `depth ${count(each.depth)}: ${time(each.meanSeconds)}, ${count(each.brackets, "op")}`,
    tiles: each.depth,
    seconds: each.meanSeconds,
    ops: each.brackets,
    replayed: false,
  }));
  const fit = { verdict: row.verdict, fixedSeconds: row.roundTripSeconds, perTileSeconds: row.perCopySeconds };
  const plot = new Plot(frame);
  plot.update(points, fit, false);
  return plot;
}

/** @param {FamilyPrice} each */
function priceCells({ family, rows, pricedRows, price }) {
  const saving = price?.savings.at(-1);
  const figures = [
    `${count(pricedRows)} of ${count(rows)}`,
    estimate(price?.roundTripSeconds, price?.standardError),
    ifKnown(price?.descriptors, number),
    ifKnown(price?.seconds, time),
    ifKnown(price?.share, percent),
    saving ? `${time(saving.seconds)} with ${count(saving.depth)}` : "-",
  ];
  return [el("td.text", family), ...figures.map((figure) => el("td", figure))];
}

/** @param {FamilyPrice[]} families @param {LadderPrice} total */
function priceTable(families, total) {
  const unit = total.perToken ? "token" : "run";
  const titles = ["rows priced", "round trip", `descriptors/${unit}`, `time/${unit}`, "share", "saves at most"];
  const head = [el("th.text", "family"), ...titles.map((title) => el("th", title))];
  return table("Each family's round trips, the greatest saving first", head, families.map(priceCells));
}

/** @returns {(workload: Workload) => void} */
export function ladderView() {
  /** @type {Plot[]} */
  let plots = [];
  return ({ rows, familyPrices, price, ladderSentences }) => {
    byId("ladder").hidden = !rows;
    plots.forEach((plot) => plot.destroy());
    show(byId("ladder-plots"));
    show(
      byId("ladder-price"),
      familyPrices && price && priceTable(familyPrices, price),
      (ladderSentences ?? []).map((sentence) => el("p", unbroken(sentence))),
    );
    plots = (rows ?? []).map((row) => addPanel(row, byId("ladder-plots")));
  };
}
