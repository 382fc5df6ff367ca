// The parts of the JSON report that the page reads. This file is for the type checker, and is not served.

interface Report {
  source: {
    kind: string;
    name: string;
    host?: string;
    at?: string;
    recentSeconds?: number;
    began?: string;
    ended?: string;
    notes?: string[];
    warnings: string[];
  };
  cards?: Card[];
  workloads: Workload[];
}

interface Card {
  card: number;
  fault?: string;
  trouble?: string;
  explanation?: string;
  boardType?: string;
  temperatureCelsius?: number;
  temperatureLimitCelsius?: number;
  powerWatts?: number;
  aiClockHertz?: number;
}

interface Key {
  family: string;
  function: string;
  tiles?: number;
}

interface Tally {
  ops: number;
  seconds: number;
  recoveredOps: number;
  recoveredSeconds: number;
  rearms: number;
  failedOps: number;
  untimedOps?: number;
}

interface PerToken {
  ops: number;
  wholeSeconds?: number;
}

interface Cost {
  seconds: number;
  secondsPerToken?: number;
}

interface Part extends Cost {
  kind: string;
  name: string;
  share: number;
  parts?: (Cost & { part: string })[];
  meanNote?: string;
}

interface Variant {
  op: string;
  description: string;
  seconds: number;
  cause: string;
  measures: string;
  dramUse?: number;
  mathUse?: number;
  intensity?: number;
}

interface Lever {
  lever: string;
  target: string;
  price: string;
  advice: string;
  trifle: boolean;
  variants: (Key & { description: string })[];
  changes?: { variant: { description: string }; sentence: string; code: string; changesOutput: boolean }[];
}

interface Row extends Tally {
  variants?: Variant[];
  function: string;
  tiles?: number;
  meanSeconds?: number;
  meanNote?: string;
  wholeSeconds: number;
  wholeShare?: number;
  perToken?: PerToken;
}

interface Fit {
  verdict: string;
  fixedSeconds?: number;
  perTileSeconds?: number;
  worstError?: number;
  reason?: string;
  remedy?: string;
}

interface Family extends Tally {
  family: string;
  meanNote?: string;
  fit: Fit;
  functions: { function: string; fit: Fit }[];
  rows: Row[];
}

interface Chips {
  slowestDevice: number;
  slowestSeconds: number;
  partial: boolean;
  devices: (Cost & { device: number; slow: boolean })[];
  sentences: string[];
}

interface ReplayEvent extends Key {
  at: string;
  device: number;
  failed: boolean;
  seconds: number;
  rearms: number;
  after?: Key;
}

interface LadderRow extends Key {
  verdict: string;
  roundTripSeconds?: number;
  perCopySeconds?: number;
  roundTripStandardError?: number;
  perCopyStandardError?: number;
  depths: { depth: number; brackets: number; meanSeconds: number }[];
}

interface LadderPrice {
  roundTripSeconds: number;
  standardError?: number;
  descriptors: number;
  perToken: boolean;
  seconds: number;
  share?: number;
  savings: { depth: number; seconds: number }[];
}

interface FamilyPrice {
  family: string;
  rows: number;
  pricedRows: number;
  price?: LadderPrice;
}

interface Timing {
  at?: string;
  run?: number;
  seconds: number;
}

interface Culprit extends Partial<Key> {
  kind: "op" | "replay" | "late_chip" | "outside" | "cpu_wait" | "untimed";
  device?: number;
}

interface OpKind extends Key {
  depth: number;
  description?: string;
  cause?: string;
}

/** Stored by column. `kind` is an index into `kinds`. */
interface StepOps {
  hasStarts: boolean;
  kinds: OpKind[];
  kind: number[];
  device: number[];
  startNanos: number[];
  nanos: number[];
  thread: number[];
  rearms: number[];
  failed: number[];
}

interface Step extends Timing {
  id: string;
  sentence: string;
  caveat?: string;
  isTypical: boolean;
  typical?: string;
  culprit?: Culprit;
  ops: number;
  cut: boolean;
  timeline?: StepOps;
}

interface StepLog {
  steps: Step[];
  timings: Timing[];
}

interface Workload {
  rows?: LadderRow[];
  familyPrices?: FamilyPrice[];
  price?: LadderPrice;
  ladderSentences?: string[];
  name: string;
  clock: string;
  role: "decode" | "prefill" | "other";
  steps: number;
  tokens: number;
  stepLog?: StepLog;
  slowSteps: Step[];
  slowStepsSummary: string;
  growth: (Key & { sentence: string })[];
  invalid: Record<string, number>;
  dropped: Record<string, number>;
  filtered: number;
  families: Family[];
  totals: Tally;
  now?: { state: "running" | "idle" | "hung"; tokensPerSecond?: number; hang?: { sentence: string } };
  breakdown: {
    scope: string;
    ops: number;
    opsPerToken?: number;
    clean: Cost;
    parts: Part[];
    note?: string;
    meanNote?: string;
  };
  incidents: ReplayEvent[];
  settings?: { started: string };
  simulation?: string;
  notices: string[];
  whyNoLever?: string;
  pace: {
    tokensPerSecond?: number;
    tokenSeconds?: number;
    throughputTokensPerSecond?: number;
    userTokensPerSecond?: number;
    limitStepSeconds?: number;
    stepP50Seconds?: number;
    stepP99Seconds?: number;
    meanNote?: string;
  };
  chips?: Chips;
  levers: Lever[];
  causes: { cause: string; meaning: string; seconds: number; share: number }[];
  limits?: { sentence: string; unplotted?: string };
  replayCauses: { sentence: string }[];
  summary: { rows: number; cutoffs: { percent: number; rows: number }[] };
  goodShare: { byFamily?: number; byFunction?: number };
}
