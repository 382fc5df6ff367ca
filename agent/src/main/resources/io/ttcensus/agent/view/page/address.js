// What the reader has chosen. It lives after the address's "#", so that a reload, a link and Back all keep it.

/** @typedef {Record<string, string | undefined>} Settings */

/** @type {Settings} */
let implied = {};
let changed = () => {};

function current() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {Settings} changes @param {"pushState" | "replaceState"} how */
function write(changes, how) {
  const settings = current();
  for (const [name, value] of Object.entries({ ...implied, ...changes })) {
    if (value === undefined) {
      settings.delete(name);
    } else {
      settings.set(name, value);
    }
  }
  if (String(settings) !== String(current())) {
    history[how](null, "", `#${settings}`);
  }
  changed();
}

/** @param {string} name */
export function setting(name) {
  return current().get(name) ?? undefined;
}

/** Makes a choice that Back undoes. A setting that is undefined returns to its default. @param {Settings} changes */
export function go(changes) {
  write(changes, "pushState");
}

/** Adjusts the latest choice, as a further letter of a filter does. @param {Settings} changes */
export function amend(changes) {
  write(changes, "replaceState");
}

/** What the page chose by itself, which is written down with the reader's next choice. @param {Settings} settings */
export function imply(settings) {
  implied = settings;
}

/** @param {() => void} listener */
export function onChoice(listener) {
  changed = listener;
  addEventListener("popstate", listener);
}
