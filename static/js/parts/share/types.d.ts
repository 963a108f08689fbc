/** One form of a share, ready to be seen and taken. */
interface Preview {
  element: Child;
  /** Gives the key of the sentence that says how it went. */
  copy(): Promise<string>;
  file?: { name: string; content(): Blob | Promise<Blob> };
}

/** The forms on offer, in order. Each has the sentences page.share.NAME and page.share.NAME.help. */
type Exports = Record<string, () => Preview | Promise<Preview>>;
