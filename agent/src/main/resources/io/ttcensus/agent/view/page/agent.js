// Asks the agent for its report, and puts a failure into plain words.

const LATE_MILLIS = 1500;
const PATIENCE_MILLIS = 10000;

export const SILENT = "The agent does not answer: it is paused or overloaded, or the network is down.";
const CHALLENGED =
  "The agent asks for a user and a password. If the browser does not ask you for them, the agent is silent behind a proxy.";
const NO_REPORT = "The answer is not a report: a proxy may want you to sign in. Reload the page.";

/** @param {number} status */
function refusal(status) {
  if (status === 401) {
    return "The agent asks for a user and a password, or no longer takes these. Reload the page to sign in.";
  }
  if (status === 403) {
    return "Access to the agent is refused (status 403), probably by a proxy. Reload the page to sign in.";
  }
  return status >= 502 && status <= 504
    ? `A proxy cannot reach the agent (status ${status}).`
    : `The agent's address answers with an error (status ${status}); the agent's log, or a proxy's, has the cause.`;
}

/** A request without credentials gets its 401 at once, where one with them waits for the browser's dialog. @param {URL} url */
function isChallenged(url) {
  const signal = AbortSignal.timeout(LATE_MILLIS);
  return fetch(url, { method: "HEAD", credentials: "omit", cache: "no-store", signal }).then(
    (response) => response.status === 401,
    () => false,
  );
}

/**
 * @param {Record<string, string>} query
 * @param {(cause?: string) => void} [late] is told while the answer is overdue, and again if the cause is found
 * @returns {Promise<{ report?: Report, trouble?: string }>}
 */
export async function ask(query, late = () => {}) {
  // Beside the page, since a proxy may add a prefix. A fetch refuses the user and password that a link may hold.
  const url = new URL("api/v1/census", location.origin + location.pathname);
  url.search = String(new URLSearchParams(query));
  let whyLate = SILENT;
  let waiting = true;
  const overdue = setTimeout(async () => {
    late();
    if ((await isChallenged(url)) && waiting) {
      whyLate = CHALLENGED;
      late(whyLate);
    }
  }, LATE_MILLIS);
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
    // A large report may be long in coming over a slow network, but the agent has answered.
    clearTimeout(overdue);
    if (!response.ok) {
      return { trouble: refusal(response.status) };
    }
    const report = await response.json();
    return Array.isArray(report?.workloads) ? { report } : { trouble: NO_REPORT };
  } catch (error) {
    const gone = `Nothing answers at ${location.host}: the agent has stopped, or the network is down.`;
    return { trouble: error instanceof SyntaxError ? NO_REPORT : error instanceof DOMException ? whyLate : gone };
  } finally {
    waiting = false;
    clearTimeout(overdue);
  }
}
