// The reply of POST /paste, and what the Paste view makes of it.

interface Kernel {
  name: string | null;
  display_name: string | null;
  source: string;
  line: number | null;
  launch: {
    gpu: string | null;
    threads: number | null;
    registers: number;
    static_shared: number;
    dynamic_shared: number;
    barriers: number;
  };
  spill_stores: number | null;
  spill_loads: number | null;
  stack_bytes: number | null;
  approximate: string[];
  result: Result | null;
  best_block: { threads: number; blocks_per_sm: number; occupancy: number } | null;
  largest_block: number | null;
  profile: {
    occupancy: number | null;
    achieved_occupancy: number | null;
    agrees: boolean | null;
    message: string | null;
  } | null;
}

/** Any GPU's properties, under the names of the legend. */
interface Properties {
  name?: string | null;
  [property: string]: unknown;
}

interface PastedDevice extends Properties {
  compute_capability: string;
  inferred: string[];
  flags: { name: string; message: string }[];
}

interface Remark extends Message {
  line: number | null;
  fits_on?: string[] | null;
}

interface Pasted {
  /** Read from a share, which keeps no text for the defaults to act on. */
  saved?: boolean;
  devices: PastedDevice[];
  kernels: Kernel[];
  diagnoses: Remark[];
  warnings: Remark[];
}

/** How a kernel fares at its own block size, or else at the suggested one. */
interface KernelOccupancy {
  threads: number | null;
  blocks_per_sm: number;
  occupancy: number;
}

/** One kernel in two logs; `kernel` is the later of the two that there are. */
interface KernelChange {
  kind: string;
  kernel: Kernel;
  before?: Kernel;
  after?: Kernel;
}

interface Column<Row> {
  /** Its class, and the end of its heading's key. */
  name: string;
  cell(row: Row): Child;
  /** What it sorts by, if it does; rows without a value come last. */
  value?(row: Row): number | string | null | undefined;
  /** Whether the first click puts the largest first. */
  descending?: boolean;
}

/** Where a device finds others to stand beside. */
interface DeviceSources {
  pasted(): PastedDevice[];
  lookUp(gpu: string): Promise<Properties>;
  read(body: Blob): Promise<PastedDevice[]>;
}
