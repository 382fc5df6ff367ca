// Fetches the agent's report, and turns a failure into a message for the user.

const LATE_MILLIS = 1500;
const TIMEOUT_MILLIS = 10000;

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

/**
 * @param {Record<string, string>} query
 * @param {(cause?: string) => void} [late] called when the response is overdue, and again if the cause is found
 * @returns {Promise<{ report?: Report, failure?: string }>}
 */
export async function fetchReport(query, late = () => {}) {
  // Relative to the page, since a proxy may add a prefix. Without the link's user and password, which fetch refuses.
  const url = new URL("api/v1/census", location.origin + location.pathname);
  url.search = String(new URLSearchParams(query));
  let whyLate = NO_RESPONSE;
  let waiting = true;
  const overdue = setTimeout(async () => {
    late();
    if ((await needsPassword(url)) && waiting) {
      whyLate = NEEDS_PASSWORD;
      late(whyLate);
    }
  }, LATE_MILLIS);
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
    // The agent has responded, although a large report may take long to download.
    clearTimeout(overdue);
    if (!response.ok) {
      return { failure: statusMessage(response.status) };
    }
    const report = await response.json();
    return Array.isArray(report?.workloads) ? { report } : { failure: NO_REPORT };
  } catch (error) {
    const gone = `Nothing answers at ${location.host}: the agent has stopped, or the network is down.`;
    return { failure: error instanceof SyntaxError ? NO_REPORT : error instanceof DOMException ? whyLate : gone };
  } finally {
    waiting = false;
    clearTimeout(overdue);
  }
}
