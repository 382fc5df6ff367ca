// The selected step and a typical one: fetches their ops, and gives their timelines one shared zoom.
import { amend, go, setting } from "page/address.js";
import { fetchJson } from "page/agent.js";
import { colourOf } from "page/colours.js";
import { byId, el, show } from "page/dom.js";
import { settle } from "page/place.js";
import { isSaved, timelineRoute } from "page/routes.js";
import { Timeline } from "page/timeline.js";
import { unbroken } from "page/units.js";
import { Zoom } from "page/zoom.js";

/** On the same scale as a step this many times as long, a typical one would be too narrow to read. */
const MAX_RATIO_ON_ONE_SCALE = 8;
const SETTLE_MILLIS = 300;

/** @typedef {{ step?: Step, typical?: Step, note?: string, failed?: boolean, isWaiting?: boolean }} Pair */

/** @param {Workload | undefined} workload from a report with timelines @param {string} id @returns {Pair} */
function pairIn(workload, id) {
  const steps = workload?.stepLog?.steps ?? [];
  const usual = steps.filter((each) => !each.culprit);
  const step =
    id === "typical"
      ? (usual.findLast((each) => each.timeline && each.isTypical) ??
        usual.findLast((each) => each.timeline) ??
        usual.at(-1))
      : steps.find((each) => each.id === id);
  return step
    ? { step, typical: steps.find((each) => step.culprit && each.id === step.typical) }
    : { note: "That step is not kept: newer or slower ones have replaced it." };
}

/** @param {string} name the workload's @param {string} id @returns {Promise<Pair>} */
async function fetchPair(name, id) {
  const route = timelineRoute();
  const { answer, failure } = await fetchJson({ ...route, query: { ...route.query, only: name, steps: id } });
  return failure ? { note: failure, failed: true } : pairIn(answer?.workloads[0], id);
}

/** @param {Pair} pair @param {boolean} hasCulprit */
function showKey({ step, typical }, hasCulprit) {
  const families = new Set([step, typical].flatMap((each) => each?.timeline?.kinds ?? []).map((kind) => kind.family));
  const coloured = [...families].filter((family) => colourOf(family) !== "rest");
  show(
    byId("step-key"),
    hasCulprit && el("li.name.recovery", "the culprit"),
    coloured.map((family) => el(`li.name.${colourOf(family)}`, family)),
    coloured.length < families.size && el("li.name.rest", "other families"),
  );
}

/** @returns {(workload: Workload) => void} */
export function stepView() {
  const sameScale = /** @type {HTMLInputElement} */ (byId("same-scale"));
  const zoom = new Zoom(zoomed);
  const [upper, lower] = ["chosen-step", "typical-step"].map((id) => new Timeline(byId(id), zoom));
  /** Cached, so that it stays on screen after the agent discards the step. @type {Pair} */
  let pair = {};
  let held = "";
  /** The timer that writes the zoom to the URL once a gesture has ended. @type {number | undefined} */
  let settling;

  function zoomed() {
    [upper, lower].forEach((timeline) => timeline.draw());
    clearTimeout(settling);
    settling = setTimeout(() => {
      settling = undefined;
      amend({ zoom: zoom.text });
    }, SETTLE_MILLIS);
  }

  function draw() {
    const { step, typical, note } = pair;
    const [seconds, usual] = [step?.seconds ?? 0, typical?.seconds ?? 0];
    const longest = Math.max(seconds, usual);
    const scale = setting("scale") ?? (longest > MAX_RATIO_ON_ONE_SCALE * usual ? "own" : "same");
    byId("step").ariaBusy = String(Boolean(pair.isWaiting));
    sameScale.checked = scale === "same";
    sameScale.parentElement?.toggleAttribute("hidden", !typical);
    byId("step-tools").hidden = !step?.timeline;
    show(byId("step-note"), note && unbroken(note));
    if (settling === undefined) {
      zoom.text = setting("zoom");
    }
    upper.update(step, step?.culprit, sameScale.checked ? longest : seconds);
    lower.update(typical, step?.culprit, sameScale.checked ? longest : usual);
    showKey(pair, upper.hasCulprit);
    byId("to-culprit").hidden = !upper.hasCulprit;
  }

  /** @param {Workload} workload @param {string} id @param {string} wanted */
  async function load(workload, id, wanted) {
    const found = isSaved ? pairIn(workload, id) : await fetchPair(workload.name, id);
    if (held === wanted) {
      pair = found;
      draw();
      settle();
    }
  }

  byId("zoom-in").addEventListener("click", () => zoom.by(2, upper.focusShare));
  byId("zoom-out").addEventListener("click", () => zoom.by(1 / 2, upper.focusShare));
  byId("whole-step").addEventListener("click", () => zoom.reset());
  byId("to-culprit").addEventListener("click", () => upper.goToCulprit());
  sameScale.addEventListener("change", () => go({ scale: sameScale.checked ? "same" : "own" }));
  byId("close-step").addEventListener("click", () => {
    go({ step: undefined, zoom: undefined, scale: undefined });
    byId("strip").focus();
    byId("steps").scrollIntoView({ block: "nearest" });
  });

  return (workload) => {
    const id = setting("step");
    const wanted = JSON.stringify([setting("entry"), workload.name, id]);
    const isNew = wanted !== held;
    held = wanted;
    if (isNew) {
      clearTimeout(settling);
      settling = undefined;
    }
    if (isNew || pair.failed) {
      pair = { note: isNew ? "Fetching its ops…" : pair.note, isWaiting: isNew && id !== undefined };
      if (id !== undefined) {
        load(workload, id, wanted);
      }
    }
    byId("step").hidden = id === undefined;
    draw();
  };
}
