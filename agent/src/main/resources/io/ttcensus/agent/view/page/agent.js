// Fetches the agent's answers, and turns a failure into a message for the user.

const LATE_MILLIS = 1500;
const TIMEOUT_MILLIS = 10000;
/** A month of a large mesh takes minutes to add up. */
const PATIENT_TIMEOUT_MILLIS = 600_000;

export const NO_RESPONSE = "The agent does not answer: it is paused or overloaded, or the network is down.";
const NEEDS_PASSWORD =
  "The agent asks for a user and a password. If the browser shows no sign-in dialog, a proxy is getting no response from the agent.";
const NO_REPORT = "The answer is not a report: a proxy may want you to sign in. Reload the page.";

/** @param {number} status */
function statusMessage(status) {
  if (status === 401) {
    return "The agent asks for a user and a password, or no longer accepts the ones given. Reload the page to sign in.";
  }
  if (status === 403) {
    return "Access to the agent is refused (status 403), probably by a proxy. Reload the page to sign in.";
  }
  return status >= 502 && status <= 504
    ? `A proxy cannot reach the agent (status ${status}).`
    : `The agent's address answers with an error (status ${status}); the agent's log, or a proxy's, has the cause.`;
}

/**
 * A request without credentials gets its 401 at once, whereas one with them waits for the browser's dialog. @param
 * {URL} url
 */
function needsPassword(url) {
  const signal = AbortSignal.timeout(LATE_MILLIS);
  return fetch(url, { method: "HEAD", credentials: "omit", cache: "no-store", signal }).then(
    (response) => response.status === 401,
    () => false,
  );
}

/** @typedef {import("page/routes.js").Route} Route */

/** Relative to the page, since a proxy may add a prefix. Without the link's user and password, which fetch refuses. @param {Route} route */
export function urlOf({ path, query }) {
  const url = new URL(path, location.origin + location.pathname);
  Object.entries(query).forEach(([name, value]) => value !== undefined && url.searchParams.set(name, value));
  return url;
}

/**
 * @template T
 * @param {Route} route
 * @param {(response: Response) => Promise<T>} read
 * @param {(cause?: string) => void} late called when the response is overdue, and again if the cause is found
 * @returns {Promise<{ answer?: T, failure?: string, refusal?: string }>} a refusal is the agent's own reason
 */
async function request(route, read, late) {
  const url = urlOf(route);
  let whyLate = NO_RESPONSE;
  let waiting = true;
  const overdue = setTimeout(async () => {
    if (route.changes) {
      late();
    }
    if ((await needsPassword(url)) && waiting) {
      whyLate = NEEDS_PASSWORD;
      late(whyLate);
    }
  }, LATE_MILLIS);
  try {
    const signal = AbortSignal.timeout(route.changes ? TIMEOUT_MILLIS : PATIENT_TIMEOUT_MILLIS);
    const response = await fetch(url, { signal });
    // The agent has responded, although a large report may take long to download.
    clearTimeout(overdue);
    if (response.ok) {
      return { answer: await read(response) };
    }
    const isRefusal =
      [400, 404].includes(response.status) && response.headers.get("content-type")?.startsWith("text/plain");
    return isRefusal ? { refusal: (await response.text()).trim() } : { failure: statusMessage(response.status) };
  } catch (error) {
    const gone = `Nothing answers at ${location.host}: the agent has stopped, or the network is down.`;
    return { failure: error instanceof SyntaxError ? NO_REPORT : error instanceof DOMException ? whyLate : gone };
  } finally {
    waiting = false;
    clearTimeout(overdue);
  }
}

/** @param {Route} route @param {(cause?: string) => void} [late] */
export async function fetchJson(route, late = () => {}) {
  const result = await request(route, (response) => response.json(), late);
  return "answer" in result && !result.answer?.formatVersion ? { failure: NO_REPORT } : result;
}

/** @param {Route} route */
export async function fetchFile(route) {
  const { answer, failure, refusal } = await request(
    { ...route, changes: false },
    (response) => response.blob(),
    () => {},
  );
  return { content: answer, failure: failure ?? (refusal && `The agent says: ${refusal}.`) };
}
