// The variants against their limits. One is selected, by pointing or from a list, and its figures are shown.
import { byId, el, show } from "page/dom.js";
import { dramLayout, mathLayout, picture } from "page/roofs.js";
import { variantFigures, variantName, variantsOf } from "page/variants.js";

const REACH_PIXELS = 28;

/** @typedef {import("page/variants.js").NamedVariant} NamedVariant */
/** @typedef {import("page/roofs.js").Marker} Marker */

/** @param {Marker[]} markers @param {HTMLElement} frame @param {PointerEvent} event */
function nearest(markers, frame, event) {
  const { left, top } = frame.getBoundingClientRect();
  const distance = (/** @type {Marker} */ marker) =>
    Math.hypot(left + marker.x - event.clientX, top + marker.y - event.clientY);
  // Distances are rounded to a pixel, so that the costliest of several markers in one place is selected.
  return markers
    .filter((marker) => distance(marker) < REACH_PIXELS)
    .sort((a, b) => Math.round(distance(a)) - Math.round(distance(b)))
    .at(0);
}

/** @returns {(workload: Workload) => void} */
export function rooflineView() {
  const chooser = /** @type {HTMLSelectElement} */ (byId("variant"));
  const plots = [
    { frame: byId("with-math"), layoutOf: mathLayout, takes: (/** @type {Variant} */ each) => each.mathUse },
    {
      frame: byId("without-math"),
      layoutOf: dramLayout,
      takes: (/** @type {Variant} */ each) => !each.mathUse && each.dramUse,
    },
  ].map((plot) => ({ ...plot, markers: /** @type {Marker[]} */ ([]) }));
  /** @type {Workload} */
  let workload;
  /** @type {NamedVariant[]} */
  let plotted = [];
  /** @type {string | undefined} */
  let chosenId;

  function draw() {
    const chosen = plotted.find((each) => each.id === chosenId) ?? plotted.at(0);
    if (!chosen) {
      return;
    }
    for (const plot of plots) {
      const layout = plot.layoutOf(plotted.filter(plot.takes), plot.frame.clientWidth);
      plot.markers = layout.markers;
      show(plot.frame, picture(layout, plotted[0].seconds, chosen));
    }
    if (chooser.selectedIndex !== plotted.indexOf(chosen)) {
      chooser.selectedIndex = plotted.indexOf(chosen);
    }
    show(
      byId("chosen"),
      el("p", el("b", variantName(chosen))),
      variantFigures(chosen, workload),
      el(`p.name.${chosen.cause}`, chosen.cause),
    );
  }

  /** @param {NamedVariant | undefined} variant */
  function choose(variant) {
    if (variant && variant.id !== chosenId) {
      chosenId = variant.id;
      draw();
    }
  }

  chooser.addEventListener("change", () => choose(plotted[chooser.selectedIndex]));
  for (const plot of plots) {
    const point = (/** @type {PointerEvent} */ event) => choose(nearest(plot.markers, plot.frame, event)?.variant);
    plot.frame.addEventListener("pointermove", point);
    plot.frame.addEventListener("pointerdown", point);
  }
  addEventListener("resize", draw);

  return (latest) => {
    workload = latest;
    plotted = variantsOf(workload).filter((each) => plots.some((plot) => plot.takes(each)));
    byId("roofline").hidden = plotted.length === 0;
    plots.forEach((plot) => plot.frame.parentElement?.toggleAttribute("hidden", !plotted.some(plot.takes)));
    show(
      chooser,
      plotted.map((each) => el("option", variantName(each))),
    );
    show(byId("unplotted"), workload.limits?.unplotted);
    draw();
  };
}
