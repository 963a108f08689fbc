// The replies of /shared-layout and /bank-conflicts.

interface SharedVariable {
  name: string;
  type: string;
  dims: (number | null)[];
  alignment: number;
  dynamic: boolean;
  offset: number | null;
  bytes: number | null;
  padding_before: number | null;
  kernel: string | null;
}

interface SharedLayout {
  variables: SharedVariable[];
  static_bytes: number;
  dynamic_bytes: number | null;
  message: string;
  note: string;
  warnings: Message[];
  cuda_lines: string[];
}

interface BankLane {
  lane: number;
  thread: number[];
  index: number;
  address: number;
  bank: number;
  phase: number;
  pass: number;
}

interface BankConflicts {
  banks: number;
  element_bytes: number;
  phase_lanes: number;
  ways: number;
  warp: number;
  message: string;
  padding: {
    row_length: number | null;
    elements: number | null;
    index: string | null;
    message: string;
  } | null;
  notes: Message[];
  lanes: BankLane[];
}
