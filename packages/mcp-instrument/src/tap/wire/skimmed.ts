/** Under this key, the command notes what it learnt of a large result's `content`, which is parsed only if it is read. */
export const SKIMMED = Symbol('skimmed content');

export interface SkimmedContent {
  /** The characters of all texts, and of the base64 of images, audio and blobs. */
  readonly text: number;
  readonly data: number;
  /** At least the first 2,000 characters of the first item's text, if it has one. */
  readonly firstText: string | undefined;
  /** The characters of the keys and values in `structuredContent`. */
  readonly structured: number;
}

export const skimmedOf = (result: object) => (result as { [SKIMMED]?: SkimmedContent })[SKIMMED];
