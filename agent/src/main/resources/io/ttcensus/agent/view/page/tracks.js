// Lays a step's ops out in tracks, one or more for each chip, and marks its culprit among them.

const MAX_TRACKS_PER_CHIP = 4;

/** An op, or a gap, which has no kind. Times are in nanoseconds from the step's start. */
/** @typedef {{ start: number, end: number, index?: number, device?: number, kind?: OpKind, thread?: number, rearms?: number, failed?: boolean }} Span */
/** @typedef {{ device: number, isFirst: boolean, ops: Span[] }} Track */

/** In order of their starts. @param {StepOps} columns @returns {Span[]} */
function opsOf({ kinds, kind, device, startNanos, nanos, thread, rearms, failed }) {
  return kind
    .map((place, at) => ({
      index: at,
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

/** The op or the gap that the report names. @param {Step} step @param {Track[]} tracks @returns {Span | undefined} */
export function culpritSpan({ culprit, culpritSpan: span }, tracks) {
  return span?.op === undefined
    ? span && { start: span.startNanos, end: span.startNanos + span.nanos, device: culprit?.device }
    : tracks.flatMap((track) => track.ops).find((op) => op.index === span.op);
}
