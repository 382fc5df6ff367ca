// The health of the agent's cards.
import { byId, el, heading, show } from "page/dom.js";
import { ifKnown, number } from "page/units.js";

/** @param {Card[] | undefined} cards */
export function showCards(cards) {
  byId("cards").hidden = !cards;
  const note = cards?.length === 0 && "the driver lists none on this host";
  show(byId("cards"), heading("Cards", note), el("ul", cards?.map(cardItem)));
}

/** @param {Card} card */
function cardItem(card) {
  const trouble = card.trouble;
  const badge = el(`span.badge.${trouble ? "alarm" : "good"}`, trouble ?? "up");
  const reading = (/** @type {string} */ label, /** @type {number | undefined} */ value, /** @type {string} */ unit) =>
    el(
      "div",
      el("dt", label),
      el(
        "dd",
        ifKnown(value, (known) => `${number(known)} ${unit}`),
      ),
    );
  return el(
    "li",
    el("div.heading", el("h3", `Card ${card.card}`), el("span.note", card.boardType), badge),
    card.fault === undefined && card.explanation === undefined
      ? el(
          "dl",
          reading("chip", card.temperatureCelsius, "°C"),
          reading("limit", card.temperatureLimitCelsius, "°C"),
          reading("power", card.powerWatts, "W"),
          reading("AI clock", card.aiClockHertz && card.aiClockHertz / 1e6, "MHz"),
        )
      : el("p", card.explanation ?? card.fault),
  );
}
