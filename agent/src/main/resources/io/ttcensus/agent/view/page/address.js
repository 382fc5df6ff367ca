// The user's choices. They are kept in the URL's fragment, so that a reload, a link and Back all restore them.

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

/** Adds a history entry. A setting that is undefined returns to its default. @param {Settings} changes */
export function go(changes) {
  write(changes, "pushState");
}

/** Replaces the current history entry, as for each further letter of a filter. @param {Settings} changes */
export function amend(changes) {
  write(changes, "replaceState");
}

/**
 * The page's automatic choices, which are written to the URL with the user's next choice. @param {Settings} settings
 */
export function imply(settings) {
  implied = settings;
}

/** @param {() => void} listener */
export function onChoice(listener) {
  changed = listener;
  addEventListener("popstate", listener);
}
