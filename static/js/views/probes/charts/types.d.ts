/** One line of a plot, from the run on show or from the `other` one laid over it. */
interface Trace {
  label: string;
  colour: number;
  other: boolean;
  xs: (number | string)[];
  values: (number | null)[];
}

/** A chart's height in pixels, and what it holds at any width. */
interface Drawing {
  height: number;
  compose(box: Box): Scene;
}
