// Shapes of the API's replies, and of the page's own parts. Only the type checker reads this file.

type Child = Node | string | null | undefined | false | Child[];
type Attributes = Record<
  string,
  string | number | boolean | null | undefined | ((event: any) => unknown)
>;
type Values = Record<string, string | number>;
/** Fields of the address to set; null removes one. */
type Changes = Record<string, string | number | null>;
/** Changes the launch; the edits of one `source` in a row make one history entry. */
type Edit = (changes: Changes, source?: EventTarget | null) => void;
/** A GET that is cancelled when the launch changes. */
type Ask = (path: string, query: Record<string, string>) => Promise<any>;

interface View {
  element: HTMLElement;
  /** Called on entering the view and on each change of the address. */
  update(): unknown;
  leave?(): void;
  /** What the Share button can save, the likeliest first. */
  share?(): ShareChoice[];
  /** Where an opened share's title goes, if not above the view. */
  bannerPlace?: HTMLElement;
}

/** A thing to save: POST /shares takes its content under its kind. */
interface ShareChoice {
  kind: string;
  /** Without one, it is named for its kind. */
  label?: string;
  content(): unknown;
}

/** A share's heading and the view that shows it; or, with no view, why it cannot be shown. */
interface OpenedShare {
  element: HTMLElement;
  view?: string;
  title?: string | null;
}

interface Message {
  code: string;
  message: string;
}

interface Launch {
  gpu: string | { name: string };
  threads: number;
  block_dims: number[] | null;
  registers: number;
  static_shared: number;
  dynamic_shared: number;
  shared_per_thread: number;
  grid: number | null;
  grid_dims: number[] | null;
  [field: string]: unknown;
}

interface Result {
  blocks_per_sm: number;
  warps_per_sm: number;
  max_warps_per_sm: number;
  occupancy: number;
  limits: Record<string, number | null>;
  limited_by: string[];
  failure: (Message & { largest_block: number | null }) | null;
  verdict: string;
  notes: Message[];
}

interface Gpu {
  name: string;
  compute_capability: string;
  family: string;
  sm_count: number | null;
  max_threads_per_block: number;
  max_warps_per_sm: number;
  max_registers_per_thread: number;
  registers_per_sm: number;
  max_shared_per_block: number;
  max_shared_per_block_optin: number;
  shared_per_sm_max: number;
  max_static_shared: number;
  max_grid_dims: number[];
}

interface Allocation {
  warps_per_block: number;
  partitions: number;
  registers_per_warp: number | null;
  registers_per_block: number;
  shared_requested: number;
  shared_overhead: number;
  shared_per_block: number;
  shared_capacity: number;
}

interface Sweep {
  from: number[];
  to: number[];
  blocks_per_sm: number[];
  warps_per_sm: number[];
}

interface Advice {
  changes: Partial<Launch>;
  message: string;
  cuda_lines: string[];
}

interface Waves {
  sm_count: number;
  blocks_at_once: number;
  count: number | null;
  last_wave_blocks: number | null;
  last_wave_fill: number | null;
  full_grid_below: number | null;
  full_grid_above: number | null;
  message: string | null;
  detail: string | null;
}

interface Compared {
  gpu: Launch['gpu'];
  name: string;
  compute_capability: string;
  family: string;
  result: Result;
  waves: Waves | null;
}

interface Heatmap {
  max_warps_per_sm: number;
  threads: number[];
  registers: { from: number[]; to: number[] };
  blocks_per_sm: number[][];
  warps_per_sm: number[][];
}

interface Analysis {
  launch: Launch;
  gpu: Gpu;
  result: Result;
  allocation: Allocation;
  sweeps: Record<string, Sweep>;
  advice: Advice[];
  cautions: Message[];
  headroom: { message: string } | null;
  block_sizes: { best: number[]; message: string } | null;
  cuda: { lines: { text: string; message: string }[] } | null;
  waves: Waves | null;
}

/** A card of the Occupancy view. */
interface Panel {
  element: HTMLElement;
  show(analysis: Analysis): void;
}

interface Field {
  name: string;
  /** What the daemon assumes when the field is left out. */
  fallback?: string;
  required?: boolean;
  /** With a suffix, the slider writes its value in steps: 48K. */
  slider?: { min: number; step: number; suffix?: string; max(gpu: Gpu): number };
  choices?: string[];
  hint?(analysis: Analysis): string;
}

interface Share {
  id: string;
  url: string;
  kind: string;
  title: string | null;
  note: string | null;
  created_at: string;
  summary: string | null;
  /** Its content, under its kind, and `result`. In a list, only a launch has them. */
  [member: string]: any;
}

interface Device {
  index: number;
  name: string;
  compute_capability: string;
  sm_count: number;
  live: Record<string, number | null> | null;
  note: string | null;
  unavailable: Message | null;
  [property: string]: unknown;
}

interface Access {
  owner: boolean;
  read_only: boolean;
}

interface Host {
  devices: Device[];
  unavailable: Message | null;
}
interface Property {
  name: string;
  label: string;
  unit: string | null;
  meaning: string;
}
interface PropertyGroup {
  name: string;
  label: string;
  properties: Property[];
}

interface Probe {
  name: string;
  title: string;
  question: string;
  parameters: { name: string; description: string; default: unknown }[];
}

interface Axis {
  label: string;
  unit: string;
  scale: 'linear' | 'log';
}

interface Plot {
  name: string;
  title: string;
  kind: 'line' | 'bar' | 'spans';
  x: Axis & { values: (number | string)[] };
  y: Axis;
  lines: { name: string; label: string; values: (number | null)[] }[];
  bands: { label: string; from: number; to: number }[];
  spans?: Record<'row' | 'from' | 'to' | 'group', number[]> | null;
  row_labels?: string[] | null;
}

interface Run {
  id: number | string;
  source: 'measured' | 'imported' | 'recorded' | 'saved';
  part_of: number | string | null;
  /** The parts of a run of every probe. */
  results?: Run[] | null;
  probe: string;
  parameters: Record<string, unknown>;
  status: 'queued' | 'running' | 'done' | 'failed' | 'cancelled';
  progress: number;
  error: Message | null;
  figures: Record<string, number> | null;
  figure_labels: { name: string; label: string; unit: string }[] | null;
  series?: Plot[] | null;
  verdict: string | null;
  conclusive: boolean | null;
  environment: Record<string, string | number | boolean | null> | null;
  created_at: string;
}

/** The plotting area of a chart, in pixels. */
interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}
/** A position on an axis, in pixels, with its label. */
interface Tick {
  at: number;
  label: string;
}
/** A stretch of a chart, in pixels, where the cursor can rest. */
interface Stop {
  from: number;
  to: number;
  /** Without these, the stop has the chart's full height. */
  top?: number;
  bottom?: number;
  text: string[];
  pick?(): void;
}
/** `start` is the stop where the keyboard's cursor begins. */
interface Scene {
  marks: Child;
  stops: Stop[];
  start: number;
  /** Stops in each row, where they make a grid. The bottom row comes first. */
  columns?: number;
}
