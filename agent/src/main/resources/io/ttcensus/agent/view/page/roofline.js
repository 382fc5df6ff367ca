// The variants against their limits. One is chosen, by pointing or from a list, and has its figures spelled out.
import { byId, el, show } from "page/dom.js";
import { dramScene, mathScene, picture } from "page/roofs.js";
import { variantFigures, variantName, variantsOf } from "page/variants.js";

const REACH_PIXELS = 28;

/** @typedef {import("page/variants.js").NamedVariant} NamedVariant */
/** @typedef {import("page/roofs.js").Spot} Spot */

/** @param {Spot[]} spots @param {HTMLElement} frame @param {PointerEvent} event */
function nearest(spots, frame, event) {
  const { left, top } = frame.getBoundingClientRect();
  const distance = (/** @type {Spot} */ spot) =>
    Math.hypot(left + spot.x - event.clientX, top + spot.y - event.clientY);
  // To the pixel, so that of spots in one place the costliest is taken.
  return spots
    .filter((spot) => distance(spot) < REACH_PIXELS)
    .sort((a, b) => Math.round(distance(a)) - Math.round(distance(b)))
    .at(0);
}

/** @returns {(workload: Workload) => void} */
export function rooflineView() {
  const chooser = /** @type {HTMLSelectElement} */ (byId("variant"));
  const plots = [
    { frame: byId("with-math"), sceneOf: mathScene, takes: (/** @type {Variant} */ each) => each.mathUse },
    {
      frame: byId("without-math"),
      sceneOf: dramScene,
      takes: (/** @type {Variant} */ each) => !each.mathUse && each.dramUse,
    },
  ].map((plot) => ({ ...plot, spots: /** @type {Spot[]} */ ([]) }));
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
      const scene = plot.sceneOf(plotted.filter(plot.takes), plot.frame.clientWidth);
      plot.spots = scene.spots;
      show(plot.frame, picture(scene, plotted[0].seconds, chosen));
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
    const point = (/** @type {PointerEvent} */ event) => choose(nearest(plot.spots, plot.frame, event)?.variant);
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
