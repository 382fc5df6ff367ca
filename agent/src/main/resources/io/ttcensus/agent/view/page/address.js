// The user's choices. They are kept in the URL's fragment, so that a reload, a link and Back all restore them.
import { arrive, leave } from "page/place.js";

/** @typedef {Record<string, string | undefined>} Settings */

/** @type {Settings} */
let implied = {};
let changed = () => {};

function current() {
  return new URLSearchParams(location.hash.slice(1));
}

/** A changed setting moves to the end, where it says what the address is about. @param {URLSearchParams} settings @param {Settings} changes */
function applied(settings, changes) {
  for (const [name, value] of Object.entries(changes)) {
    settings.delete(name);
    if (value !== undefined) {
      settings.append(name, value);
    }
  }
  return `#${settings}`;
}

/** @param {string} name */
export function setting(name) {
  return current().get(name) ?? undefined;
}

/** The address that has only these settings. @param {Settings} settings */
export function link(settings) {
  return applied(new URLSearchParams(), settings);
}

/** The present address with these changes. A setting that is undefined returns to its default. @param {Settings} changes */
export function linkWith(changes) {
  const missing = Object.entries(implied).filter(([name, value]) => value !== setting(name));
  return applied(current(), { ...Object.fromEntries(missing), ...changes });
}

/** @param {string} address */
function push(address) {
  if (address !== `#${current()}`) {
    leave();
    history.pushState(history.state, "", address);
  }
}

/** Adds a history entry, and stays at the same place on the page. @param {Settings} changes */
export function go(changes) {
  push(linkWith(changes));
  changed();
}

/** Adds a history entry, and scrolls to its subject. @param {string} address */
export function visit(address) {
  push(address);
  history.replaceState(null, "");
  arrive(current());
  changed();
}

/** Replaces the current history entry, as for each further letter of a filter. @param {Settings} changes */
export function amend(changes) {
  history.replaceState(history.state, "", linkWith(changes));
  changed();
}

/** The page's automatic choices, which are written to the URL with the user's next choice. @param {Settings} settings */
export function imply(settings) {
  implied = settings;
}

/** @param {() => void} listener */
export function onChoice(listener) {
  changed = listener;
  arrive(current());
  addEventListener("popstate", () => {
    arrive(current());
    listener();
  });
  addEventListener("click", (event) => {
    const address = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
    if (address && address.startsWith("#") && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      visit(address);
    }
  });
}
