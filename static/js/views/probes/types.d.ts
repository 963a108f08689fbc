/** What the view shows: one run, a run of every probe, or a GPU's latest runs. */
interface RunSelection {
  /** Absent for the latest runs. */
  run?: Api.Run;
  parts: Api.Run[];
  name: string;
}

/** A bar or a size in the picture of the hierarchy. Notes pair a sentence with its figure. */
interface Gauge {
  probe: string;
  figure: string;
  sentence?: string;
  notes?: [string | null, string][];
}
