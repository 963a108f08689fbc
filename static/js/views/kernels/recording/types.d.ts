/** A launch in the chart of time. */
interface TimeBar {
  kernel: Api.Kernel;
  /** That of its limit; none if its occupancy is unknown. */
  colour?: string;
  /** The number of the first finding about it, or 0. */
  finding: number;
}
