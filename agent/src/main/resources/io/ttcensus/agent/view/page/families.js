// A panel for each family: its plot, and its fit's equation and verdict.
import { go, setting } from "page/address.js";
import { colourOf, familyNames } from "page/colours.js";
import { byId, el, withAttributes, slowStepNote, show } from "page/dom.js";
import { shortList } from "page/more.js";
import { Plot, pointsOf } from "page/plot.js";
import { ifKnown, overChips, percent, printable, time, unbroken } from "page/units.js";

const FAMILIES_AT_FIRST = 8;

/** @param {Fit} fit */
export function verdictOf(fit) {
  const style = { good: "good", noisy: "caution", poor: "caution", negative: "caution" }[fit.verdict] ?? "";
  return el(`span.badge.${style}`, fit.verdict.replaceAll("_", " "));
}

/** @param {Fit} fit */
function equation({ fixedSeconds, perTileSeconds }) {
  return fixedSeconds === undefined || perTileSeconds === undefined
    ? "no line"
    : `${time(fixedSeconds)} ${perTileSeconds < 0 ? "−" : "+"} ${time(Math.abs(perTileSeconds))} × tiles`;
}

class FamilyPanel {
  #title = el("div.heading");
  #frame = el("div.plot");
  #words = el("div.words");
  #functionList = el("ul");
  #functions = el("details", el("summary", "Fits by function"), this.#functionList);
  element = el("section", this.#title, this.#frame, this.#words, this.#functions);
  /** @type {Plot | undefined} */
  #plot;

  /** The panel must be in the document. @param {Family} family @param {boolean} logarithmic */
  update(family, logarithmic) {
    const fit = family.fit;
    const good = fit.verdict === "good";
    this.element.className = colourOf(family.family);
    show(
      this.#title,
      withAttributes(el("h3.name", family.family), { title: printable(family.family) }),
      verdictOf(fit),
    );
    show(
      this.#words,
      el(`p.equation.${good ? "" : "note"}`, equation(fit)),
      slowStepNote(family.meanNote),
      good
        ? el("p.note", `The line fits: its worst row is ${ifKnown(fit.worstError, percent)} off.`)
        : el("p.note", unbroken(`${fit.reason ?? ""} ${fit.remedy ?? ""}`)),
    );
    this.#functions.hidden = family.functions.length < 2;
    show(
      this.#functionList,
      family.functions.map((each) =>
        el("li", el("b", each.function), verdictOf(each.fit), el("span.note", equation(each.fit))),
      ),
    );
    withAttributes(this.#frame, {
      "aria-label": `Time against tiles for ${printable(family.family)}; the arrow keys read its points`,
    });
    this.#plot ??= new Plot(this.#frame);
    this.#plot.update(
      family.rows.flatMap((row) => pointsOf(family.family, row)),
      fit,
      logarithmic,
    );
  }

  remove() {
    this.#plot?.destroy();
    this.element.remove();
  }
}

/** @returns {(workload: Workload) => void} */
export function familiesView() {
  /** @type {Map<string, FamilyPanel>} */
  const panels = new Map();
  const grid = byId("families");
  const logarithmic = /** @type {HTMLInputElement} */ (byId("logarithmic"));
  const shorten = shortList("families");
  logarithmic.addEventListener("change", () => go({ axes: logarithmic.checked ? "log" : undefined }));

  return (workload) => {
    logarithmic.checked = setting("axes") === "log";
    show(byId("fits-scope"), overChips(workload));
    const families = shorten(familyNames(workload), FAMILIES_AT_FIRST);
    // Moving a panel would take the keyboard focus from it, so the order is frozen while one has the focus.
    const inUse = grid.matches(":focus-within");
    for (const [name, panel] of panels) {
      if (!families.includes(name) && !panel.element.matches(":focus-within")) {
        panel.remove();
        panels.delete(name);
      }
    }
    families.forEach((family, index) => {
      const panel = panels.get(family) ?? new FamilyPanel();
      panels.set(family, panel);
      if (!panel.element.isConnected || (!inUse && grid.children[index] !== panel.element)) {
        grid.insertBefore(panel.element, grid.children[index] ?? null);
      }
    });
    workload.families.forEach((family) => panels.get(family.family)?.update(family, logarithmic.checked));
  };
}
