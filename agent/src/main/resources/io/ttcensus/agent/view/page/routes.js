// Which view the address names, and where the agent has its figures.
import { link, setting } from "page/address.js";
import { byId } from "page/dom.js";

const ENTRIES_AT_FIRST = 50;

/** @typedef {{ path: string, query: import("page/address.js").Settings, changes: boolean }} Route */

/** A saved page holds one report, and knows nothing else of its host. */
export const isSaved = Boolean(byId("report"));

/** @returns {"host" | "history" | "workload"} */
export function currentView() {
  const view = setting("view");
  if (isSaved || view === "workload" || (setting("workload") ?? setting("entry")) !== undefined) {
    return "workload";
  }
  return view === "history" ? view : "host";
}

export function entriesWanted() {
  return Math.max(Math.floor(Number(setting("limit"))) || 0, ENTRIES_AT_FIRST);
}

/** @returns {Route} */
export function currentRoute() {
  const entry = setting("entry");
  const selection = { workload: setting("name"), since: setting("since"), until: setting("until") };
  if (currentView() === "host") {
    return { path: "api/v1/host", query: {}, changes: true };
  }
  if (currentView() === "history") {
    // One more shows whether there are others.
    return { path: "api/v1/history", query: { ...selection, limit: String(entriesWanted() + 1) }, changes: true };
  }
  return entry === undefined
    ? { path: "api/v1/census", query: { window: setting("window") === "recent" ? "recent" : "all" }, changes: true }
    : { path: `api/v1/history/${encodeURIComponent(entry)}`, query: selection, changes: false };
}

/** The report that has the shown one's timelines. The totals have every step that the recent window has. @returns {Route} */
export function timelineRoute() {
  const route = currentRoute();
  return { ...route, query: { ...route.query, window: undefined } };
}

export function showNavigation() {
  const shown = setting("entry") === undefined ? currentView() : "history";
  byId("views").hidden = isSaved;
  for (const each of byId("views").querySelectorAll("a")) {
    const view = each.dataset.view;
    each.setAttribute("href", link({ view: view === "host" ? undefined : view }));
    each.ariaCurrent = view === shown ? "page" : null;
  }
}
