import { memoize } from '../cache.js';
import { stableFileName, stableFunctionName } from './build-marks.js';
import { hasFields } from './errors.js';

/** The frames that identify a failure, top first. */
export interface Frames {
  /** `function@file` of each. */
  readonly names: readonly string[];
  /** The first five names, joined: the signature at the default depth. */
  readonly signature: string;
  /** `function:line` of the top one, `file:line` if it has no name, or empty. */
  readonly top: string;
  /** Whether the error was thrown in minified code. */
  readonly minified: boolean;
}

interface Frame {
  readonly fn: string;
  readonly path: string;
  readonly file: string;
  readonly hashed: boolean;
  readonly line: string;
  readonly column: number;
  readonly inPackage: boolean;
}

export const DEFAULT_STACK_FRAMES = 5;

/** The engine builds `stack` from the message, so reading it copies the whole message. */
const MAX_MESSAGE_LENGTH = 100_000;
const MAX_TRACE_LENGTH = 6000;
const MAX_FRAMES = 32;
const MAX_NAME_LENGTH = 80;

/** A call this far to the right is probably in minified code, but says nothing of the rest of its file. */
const LONG_LINE_COLUMN = 160;
/** People do not write calls this far to the right, or past the start of a file's first line. */
const MINIFIED_COLUMN = 400;
const FIRST_LINE_COLUMN = 16;
const NO_FRAMES: Frames = { names: [], signature: '', top: '', minified: false };

const HEADING = /^[^:\n]*(?:: ?)?/;
/** What the engine calls a function. One with a computed name may be called anything, such as a line of input. */
const FUNCTION_NAME = /^(?:[gs]et )?(?:[\p{L}\d_$#?.]|<anonymous>|<computed>)+$/u;
const FIRST_FRAME = /\n[ \t]{1,8}at /;
const POSITION = /:(\d{1,9})(?::(\d{1,9}))?\)?$/;
const RUNTIME_PATH = /^(?:node:|internal\/|ext:|bun:|native|wasm:|<anonymous>)/;
const INSTRUMENTATION_PATH =
  /\/@x[/+](?:mcp-instrument|fingerprint|cli)[/@]|\/@opentelemetry[/+]|@modelcontextprotocol\/(?:sdk|server|client|node|express|hono|fastify|core[\w-]{0,20})\//;
const WORKSPACE_PACKAGE = /^(?:file:)?\/*([^/].*)\/packages\/(?:mcp-instrument|fingerprint)\/(?:src|dist)\//;
const PACKAGE_PATH = /\/node_modules\//;
/** What depends on how a function was called or bundled, not on which function it is. */
const CALL_MARKS = /^(?:async )?(?:new )?(?:(?:Object|Module|Function|exports|module\.exports)\.)*_?| \[as .*|\$\d+/g;
/** A file's name may be shown if it is spelled like one. */
const FILE_NAME = /^[\p{L}\d_$@[\].+-]+\.\w{1,6}$/u;

/** A program fails in few places, so the frames below the message repeat even though messages do not. */
const framesOf = memoize(selectFrames);

/** The frames of a thrown value that belong to the failing program. */
export function readFrames(value: unknown): Frames {
  if (!hasFields(value)) return NO_FRAMES;
  const { message } = value;
  if (typeof message !== 'string' || message.length > MAX_MESSAGE_LENGTH) return NO_FRAMES;
  const { stack } = value;
  if (typeof stack !== 'string' || stack.length > 2 * MAX_MESSAGE_LENGTH) return NO_FRAMES;

  // Frames are read only right below the message, which may itself quote a stack.
  const start = stack.indexOf(':') + 2;
  const end = start + message.length;
  if (stack.charCodeAt(end) === 0x0a && stack.slice(start, end) === message)
    return framesOf(stack.slice(end + 1, end + MAX_TRACE_LENGTH));
  return framesBelowOtherText(stack.slice(0, MAX_TRACE_LENGTH), message);
}

/** For a stack whose heading is not the message, as when the message was changed after the throw. */
function framesBelowOtherText(stack: string, message: string): Frames {
  const first = stack.search(FIRST_FRAME);
  if (first < 0 || message.length > MAX_TRACE_LENGTH || FIRST_FRAME.test(message)) return NO_FRAMES;
  const frames = framesOf(stack.slice(first + 1));
  const earlier = stack.slice(0, first).replace(HEADING, '');
  // If the first message is gone, its own text may pass for frames. They are hashed, but never shown in a signature.
  return message.endsWith(earlier) || message.startsWith(earlier) ? frames : { ...frames, top: '' };
}

function selectFrames(trace: string): Frames {
  const all: Frame[] = [];
  for (const line of trace.split('\n', MAX_FRAMES)) {
    const text = line.trim();
    // What follows the first block of frames is another error's stack.
    if (!text.startsWith('at ')) break;
    const frame = parseFrame(text.slice(3));
    if (frame) all.push(frame);
  }
  const program = all.filter((frame) => !isInstrumentation(frame));
  const own = program.filter((frame) => !frame.inPackage);
  const frames = (own.length > 0 ? own : program).map((frame) => {
    const minified = frame.column >= LONG_LINE_COLUMN || isMinified(frame, all);
    return { ...frame, fn: stableFunctionName(frame.fn, { ...frame, minified }) };
  });
  const [top] = frames;
  if (!top) return NO_FRAMES;
  const names = frames.map(({ fn, file }) => `${fn}@${file}`.replaceAll('|', '¦'));
  return {
    names,
    signature: names.slice(0, DEFAULT_STACK_FRAMES).join(','),
    top: `${labelOf(top)}:${top.line}`,
    minified: isMinified(all[0] ?? top, all),
  };
}

/** One frame far to the right shows that its whole file is minified, wherever in a line the others fall. */
function isMinified({ path, file }: Frame, all: readonly Frame[]): boolean {
  if (file.includes('.min.')) return true;
  return all.some(
    (frame) => frame.path === path && frame.column >= (frame.line === '1' ? FIRST_LINE_COLUMN : MINIFIED_COLUMN),
  );
}

function labelOf({ fn, file }: Frame): string {
  if (FUNCTION_NAME.test(fn) && !fn.endsWith('<anonymous>')) return fn;
  return FILE_NAME.test(file) ? file : '<anonymous>';
}

function isInstrumentation({ fn, path }: Frame): boolean {
  if (INSTRUMENTATION_PATH.test(path) || fn.includes('mcpInstrument')) return true;
  const folder = WORKSPACE_PACKAGE.exec(path)?.[1];
  return folder !== undefined && folder === ownWorkspace();
}

/** The clone that this code runs from, if it is linked rather than installed. A user's own folders may look the same. */
function ownWorkspace(): string | undefined {
  const here = parseFrame(new Error().stack?.split('\n', 2)[1]?.trim().slice('at '.length) ?? '');
  return WORKSPACE_PACKAGE.exec(here?.path ?? '')?.[1];
}

/** Parses `fn (path:line:column)` or `path:line:column`. The runtime's own frames give nothing. */
function parseFrame(text: string): Frame | undefined {
  const position = POSITION.exec(text.slice(-24));
  if (!position) return undefined;
  const [suffix, line = '', column = '0'] = position;
  const open = text.endsWith(')') ? text.indexOf(' (') : -1;
  const callee = open < 0 ? '' : text.slice(0, open);
  const path = text
    .slice(open < 0 ? 0 : open + 2, -suffix.length)
    .replace(/^async /, '')
    .replaceAll('\\', '/');
  if (RUNTIME_PATH.test(path)) return undefined;

  const [base = ''] = path.slice(path.lastIndexOf('/') + 1).split(/[?:]/, 1);
  const file = stableFileName(path.slice(-2 * MAX_NAME_LENGTH), base.slice(-MAX_NAME_LENGTH));
  const fn = callee.slice(0, MAX_NAME_LENGTH).replace(CALL_MARKS, '') || '<anonymous>';
  return { fn, path, file, hashed: file !== base, line, column: Number(column), inPackage: PACKAGE_PATH.test(path) };
}
