// A button that switches between the first few of a list and all of it.
import { go, setting } from "page/address.js";
import { byId, show } from "page/dom.js";

/** @param {string} name the list's name in the URL; its button's id is "all-" and this name @param {string} plural */
export function shortList(name, plural = name) {
  const button = byId(`all-${name}`);
  const isWhole = () => setting(name) === "all";
  button.addEventListener("click", () => {
    const [wasWhole, top] = [isWhole(), button.getBoundingClientRect().top];
    go({ [name]: wasWhole ? undefined : "all" });
    // The reader was at the list's end, which has moved up.
    if (wasWhole) {
      scrollBy(0, button.getBoundingClientRect().top - top);
    }
  });
  return /** @type {<T>(items: T[], few: number) => T[]} */ (
    (items, few) => {
      button.hidden = items.length <= few;
      show(button, isWhole() ? "Show fewer" : `Show all ${items.length} ${plural}`);
      return isWhole() ? items : items.slice(0, few);
    }
  );
}
