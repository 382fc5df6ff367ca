// Lays a step's ops out in tracks, one or more for each chip, and finds its culprit among them.

const MAX_TRACKS_PER_CHIP = 4;

/** An op, or a gap, which has no kind. Times are in nanoseconds from the step's start. */
/** @typedef {{ start: number, end: number, device?: number, kind?: OpKind, thread?: number, rearms?: number, failed?: boolean }} Span */
/** @typedef {{ device: number, isFirst: boolean, ops: Span[] }} Track */

/** In order of their starts. @param {StepOps} columns @returns {Span[]} */
function opsOf({ kinds, kind, device, startNanos, nanos, thread, rearms, failed }) {
  return kind
    .map((place, at) => ({
      kind: kinds[place],
      device: device[at],
      start: startNanos[at],
      end: startNanos[at] + nanos[at],
      thread: thread[at],
      rearms: rearms[at],
      failed: failed[at] > 0,
    }))
    .sort((a, b) => a.start - b.start);
}

/** Ops that overlap on a chip, as those of several threads may, get further tracks. @param {StepOps} columns */
export function tracksOf(columns) {
  /** @type {Map<number, Track[]>} */
  const chips = new Map();
  for (const op of opsOf(columns)) {
    const device = op.device ?? 0;
    const tracks = chips.get(device) ?? [];
    const free = tracks.find(({ ops }) => ops[ops.length - 1].end <= op.start) ?? tracks.at(MAX_TRACKS_PER_CHIP - 1);
    if (free) {
      free.ops.push(op);
    } else {
      chips.set(device, [...tracks, { device, isFirst: tracks.length === 0, ops: [op] }]);
    }
  }
  return [...chips.values()].flat().sort((a, b) => a.device - b.device);
}

/** Whether an op is of the culprit's row, on its chip. @param {Span} op @param {Culprit | undefined} culprit */
export function isOfCulpritRow({ kind, device }, culprit) {
  return (
    kind !== undefined &&
    kind.family === culprit?.family &&
    kind.function === culprit.function &&
    kind.tiles === culprit.tiles &&
    device === culprit.device
  );
}

/** @param {Span[]} spans */
function longest(spans) {
  return spans.reduce(
    (most, span) => (span.end - span.start > (most ? most.end - most.start : 0) ? span : most),
    /** @type {Span | undefined} */ (undefined),
  );
}

/** @param {Span[]} ops @param {number} nanos the step's length @param {number | undefined} device */
function gapsBetween(ops, nanos, device) {
  let reached = 0;
  return [...ops.toSorted((a, b) => a.start - b.start), { start: nanos, end: nanos }].map((op) => {
    const gap = { start: reached, end: op.start, device };
    reached = Math.max(reached, op.end);
    return gap;
  });
}

/** The culprit row's longest op or, for time outside ops, the longest gap. A wait for a CPU has no known place. @param {Step} step @param {Track[]} tracks */
export function culpritSpan({ culprit, seconds, cut, timeline }, tracks) {
  if (!culprit || culprit.kind === "cpu_wait") {
    return undefined;
  }
  const ops = tracks.filter((track) => (culprit.device ?? track.device) === track.device).flatMap((track) => track.ops);
  if (culprit.family !== undefined) {
    return longest(ops.filter((op) => isOfCulpritRow(op, culprit) && (culprit.kind !== "replay" || op.rearms)));
  }
  // If ops or their start times are missing, a gap does not show idle time.
  return cut || !timeline?.hasStarts ? undefined : longest(gapsBetween(ops, 1e9 * seconds, culprit.device));
}
