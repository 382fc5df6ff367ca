// The health of the agent's cards.
import { byId, el, heading, show } from "page/dom.js";
import { ifKnown, number } from "page/units.js";

/** @type {Record<string, string>} */
const FAULTS = {
  all_ones: "It reads all ones, as a card that has left the PCIe bus does.",
  unreadable: "It refuses reads, as it does during a reset.",
  heartbeat_stopped: "Its firmware's heartbeat has stopped.",
  blocked: "A read has not finished, as happens during a slow reset.",
};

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
    card.fault === undefined
      ? el(
          "dl",
          reading("chip", card.temperatureCelsius, "°C"),
          reading("limit", card.temperatureLimitCelsius, "°C"),
          reading("power", card.powerWatts, "W"),
          reading("AI clock", card.aiClockHertz && card.aiClockHertz / 1e6, "MHz"),
        )
      : el("p", Object.hasOwn(FAULTS, card.fault) ? FAULTS[card.fault] : card.fault),
  );
}
