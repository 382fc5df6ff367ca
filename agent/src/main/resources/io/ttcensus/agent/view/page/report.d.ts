// The parts of the JSON report that the page reads. This file is for the type checker, and is not served.

interface Source {
  kind: string;
  name: string;
  host?: string;
  at?: string;
  recentSeconds?: number;
  window?: string;
  hostOpsWarning?: string;
  notes?: string[];
  warnings: string[];
}

interface Report {
  source: Source;
  cards?: Card[];
  workloads: Workload[];
}

interface Attention {
  kind: string;
  severity: string;
  title: string;
  sentence: string;
  step?: string;
  workload?: string;
  recent?: boolean;
}

interface Host {
  source: Source;
  attention: Attention[];
  cards?: Card[];
  workloads: HostWorkload[];
  shrunkWorkloads: number;
}

interface HostWorkload {
  name: string;
  simulation?: string;
  build?: string;
  now?: Now;
  steps: number;
  slowSteps: number;
  stepP50Seconds?: number;
  latencyP99Seconds?: number;
  lastStep?: string;
}

interface RunningEntry {
  workload: string;
  build?: string;
  began: string;
}

interface Entry extends RunningEntry {
  id: number;
  ended: string;
  steps: number;
  tokens: number;
  seconds: number;
  slowSteps: number;
  endedInStep: boolean;
}

interface EntryList {
  reachesBackTo?: string;
  entries: Entry[];
  running: RunningEntry[];
}

interface Now {
  state: "running" | "idle" | "hung";
  tokensPerSecond?: number;
  hang?: { sentence: string };
  latencyTrend?: LatencyTrend;
}

interface LatencyTrend {
  sliceSeconds: number;
  slices: LatencySlice[];
}

interface LatencySlice {
  at: string;
  count: number;
  decodeSeconds: number;
  prefillSeconds: number;
  unscheduledSeconds: number;
  hostSeconds: number;
}

interface AtLoad {
  users: number;
  count: number;
  throughputTokensPerSecond: number;
  p50Seconds?: number;
  p99Seconds?: number;
}

interface InterTokenLatency {
  seconds: number;
  sentence: string;
  phases: { phase: string; seconds: number }[];
  longest: { at: string; notable: boolean; sentence: string }[];
  byUsers: AtLoad[];
}

interface SplitGroup {
  family: string;
  function: string;
  values: string;
  ops: number;
  seconds: number;
  fit: Fit;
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
  place?: string;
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
  fixedStandardError?: number;
  perTileStandardError?: number;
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
  devices: (Cost & { device: number; slow: boolean; longer: boolean })[];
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
  slow?: boolean;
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
  culpritSpan?: { op?: number; startNanos: number; nanos: number };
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
  now?: Now;
  attention: Attention[];
  interTokenLatency?: InterTokenLatency;
  split?: { columns: string[]; groups: SplitGroup[] };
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
  goodShare: { byFamily?: number; byFunction?: number; bySplit?: number };
}
