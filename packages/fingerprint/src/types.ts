/** How a failure surfaced: thrown by code, returned as an `isError` tool result, or raised by the transport. */
export type FailureOrigin = 'thrown' | 'tool_error' | 'transport';

/** The built-in categories. `unknown` means that the value could not be read at all. */
export type FailureCategory =
  'validation' | 'timeout' | 'network' | 'auth' | 'dependency' | 'serialization' | 'internal' | 'unknown';

/** Where a failure happened. The origin and the tool are part of its fingerprint. */
export interface FingerprintContext {
  /** Defaults to `tool_error` for an `isError` result and to `thrown` for anything else. */
  readonly origin?: FailureOrigin | undefined;
  /** The tool, route or job that failed. */
  readonly toolName?: string | undefined;
  /** What the failing call was given, as any JSON value. The strings in it that the message repeats are masked. */
  readonly arguments?: unknown;
}

/** What a classifier is told about a failure. */
export interface ClassifierContext extends FingerprintContext {
  readonly origin: FailureOrigin;
  /** The error's message or the result's text, unmasked, up to 4,096 characters. */
  readonly text: string;
}

/** Gives its name, as the category, to the failures it matches. */
export interface Classifier {
  readonly name: string;
  /** `err` is the value as it was passed in. `ctx.text` is its text, whatever kind of value it is. */
  match(err: unknown, ctx: ClassifierContext): boolean;
}

/** A built-in classifier, which reads the failure's text by itself. */
export interface BuiltInClassifier extends Classifier {
  match(err: unknown, ctx?: FingerprintContext): boolean;
}

/** Changing either option changes fingerprints. */
export interface FingerprintOptions {
  /** Tried in order before the built-in ones. One that throws or returns a promise is skipped. */
  readonly classifiers?: readonly Classifier[] | undefined;
  /** How many frames go into the stack signature. Default 5; 0 leaves the stack out. */
  readonly stackFrames?: number | undefined;
}

/** What the fingerprint is the hash of, in this order. No field holds a `|`. */
export interface FingerprintInputs {
  readonly errorClass: string;
  readonly category: string;
  readonly origin: string;
  readonly toolName: string;
  /** The message and its causes, with what varies replaced by `<*>`. Masking is not redaction. */
  readonly normalizedMessage: string;
  readonly stackSignature: string;
}

/** The identity of a failure. */
export interface Fingerprint {
  /** 16 hex digits, equal for every occurrence of one failure. */
  readonly fingerprint: string;
  /** 16 hex digits for the root cause alone, whatever the tool, origin or stack. */
  readonly causeFingerprint: string;
  /** A label for people, `TypeError@loadUser:42` or `TypeError@users.js:42`, of at most 60 characters. It changes when lines move. */
  readonly signature: string;
  /** A built-in category, or the name of the custom classifier that matched. */
  readonly category: FailureCategory | (string & {});
  readonly origin: FailureOrigin;
  readonly inputs: FingerprintInputs;
}
