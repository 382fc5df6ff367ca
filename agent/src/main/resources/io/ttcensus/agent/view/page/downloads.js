// Saves the shown report or its timelines as a file.
import { setting } from "page/address.js";
import { fetchFile } from "page/agent.js";
import { byId, el, show, withAttributes } from "page/dom.js";
import { currentRoute, isSaved, timelineRoute } from "page/routes.js";

/** @param {Blob} content @param {string} name */
function save(content, name) {
  const address = URL.createObjectURL(content);
  withAttributes(el("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @returns {(workload: Workload) => void} */
export function downloadsView() {
  let name = "";
  const fileName = (/** @type {string} */ ending) => `ttcensus-${name.replace(/[^\p{L}\p{N}@_-]+/gu, "_")}${ending}`;

  /** @param {string} id @param {() => import("page/routes.js").Route} source @param {() => Record<string, string | undefined>} query @param {() => string} ending */
  function offer(id, source, query, ending) {
    const button = byId(id);
    const note = /** @type {HTMLElement} */ (button.parentElement?.querySelector("[role=status]"));
    button.addEventListener("click", async () => {
      const [route, file] = [source(), fileName(ending())];
      show(note, "Fetching…");
      const { content, failure } = isSaved
        ? { content: new Blob([byId("report").textContent]), failure: undefined }
        : await fetchFile({ ...route, query: { ...route.query, ...query() } });
      show(note, failure);
      if (content) {
        save(content, file);
      }
    });
  }

  offer(
    "get-html",
    currentRoute,
    () => ({ format: "html" }),
    () => ".html",
  );
  offer(
    "get-json",
    currentRoute,
    () => ({ steps: "all" }),
    () => ".json",
  );
  offer(
    "get-trace",
    currentRoute,
    () => ({ format: "trace", only: name }),
    () => ".trace.json",
  );
  offer(
    "get-step",
    timelineRoute,
    () => ({ format: "trace", only: name, steps: setting("step") }),
    () => `-${setting("step")}.trace.json`,
  );

  return (workload) => {
    name = workload.name;
    const hasSteps = Boolean(workload.stepLog?.steps.length);
    byId("get-html").hidden = byId("get-step").hidden = isSaved;
    byId("get-trace").hidden = isSaved || !hasSteps;
    show(
      byId("trace-hint"),
      isSaved && hasSteps && `For Perfetto: ttcensus report ${fileName(".json")} --output steps.trace.json`,
    );
  };
}
