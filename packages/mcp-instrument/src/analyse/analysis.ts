import type { Fingerprint } from '@x/fingerprint';
import type { Eventually } from '@x/registry';
import type { Caller, Drift, Loop, Overrun, Price, Usage } from '@x/trackers';
import type { Config } from '../config.js';
import type { Failure, Request } from '../tap/record.js';
import type { CallerSource } from './caller.js';
import type { Instance } from './instance.js';
import type { Names } from './names.js';

/** A tool by its own name, and as telemetry may name it. */
export interface NamedTool {
  readonly name: string;
  readonly label: string;
}

/** What is known of a request when it starts. Its names are safe as labels. */
export interface Subject {
  readonly config: Config;
  readonly request: Request;
  readonly instance: Instance;
  readonly names: Names;
  readonly method: string;
  /** The tool or prompt. A name that nobody can vouch for is `_OTHER` until its reply shows that it exists. */
  target: string | undefined;

  /** Only for tool calls. */
  readonly source: CallerSource | undefined;
  readonly caller: Caller | undefined;
}

/** What a tracker found. `tool` is safe as a label. */
export type Finding =
  | { readonly kind: 'loop'; readonly tool: string; readonly loop: Loop; readonly fingerprint: Fingerprint }
  | { readonly kind: 'budget'; readonly tool: string; readonly overrun: Overrun }
  | { readonly kind: 'drift'; readonly tool: string; readonly drift: Drift };

/** What a tool call cost. */
export interface Cost {
  readonly usage: Usage;
  readonly price: Price;
}

/** What is known of a request when it has ended. */
export interface Analysis {
  /** The label of the tool that the failure and the cost belong to. */
  readonly tool?: string;
  readonly failure?: Failure;
  readonly fingerprint?: Fingerprint;
  readonly cost?: Cost;
  readonly taskStatus?: 'completed' | 'failed' | 'cancelled';
  /** A promise only where the store is in another process. */
  readonly findings?: Eventually<readonly Finding[]>;
}
