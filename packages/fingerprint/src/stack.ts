import { hasFields } from './failure.js';
import { memoize } from './memo.js';

/** The frames that identify a failure, top first. */
export interface Frames {
  /** `function@file` of each. */
  readonly names: readonly string[];
  /** The first five names, joined: the signature at the default depth. */
  readonly signature: string;
  /** `function:line` of the top one, or empty. */
  readonly top: string;
}

interface Frame {
  readonly fn: string;
  readonly file: string;
  readonly line: string;
  readonly inPackage: boolean;
}

export const DEFAULT_STACK_FRAMES = 5;

/** The engine builds `stack` from the message, so reading it copies the whole message. */
const MAX_MESSAGE_LENGTH = 100_000;
const MAX_TRACE_LENGTH = 6000;
const MAX_FRAMES = 32;
const MAX_NAME_LENGTH = 80;

const MINIFIED_COLUMN = 160;
const NO_FRAMES: Frames = { names: [], signature: '', top: '' };

const FIRST_FRAME = /\n[ \t]{1,8}at /;
const POSITION = /:(\d{1,9})(?::(\d{1,9}))?\)?$/;
const RUNTIME_PATH = /^(?:node:|internal\/|ext:|bun:|native|wasm:|<anonymous>)/;
const INSTRUMENTATION_PATH =
  /\/@(?:x|opentelemetry)[/+]|\/packages\/(?:mcp-instrument|fingerprint)\/(?:src|dist)\/|@modelcontextprotocol\/(?:sdk|server|client|node|express|hono|fastify|core[\w-]{0,20})\//;
const PACKAGE_PATH = /\/node_modules\//;
/** What depends on how a function was called or bundled, not on which function it is. */
const CALL_MARKS = /^(?:async )?(?:new )?(?:(?:Object|Module|Function|exports|module\.exports)\.)*_?| \[as .*|\$\d+/g;
const MINIFIED_NAME = /(?<![\w$])(?![a-z]{3})[\w$]{1,3}(?![\w$])/g;
const BUILD_MARKS =
  /[-.@_]v?\d+(?:\.\d+)+|(?:^|[-._])(?:(?=[a-f]*\d)[\da-f]{6,}|\d+)(?=\.)|[-.](?![A-Z]?[a-z_-]+\d?\.)[\w-]{8}(?=\.\w+$)/g;

/** A program fails in few places, so the frames below the message repeat even though messages do not. */
const framesOf = memoize(selectFrames);

/** The frames of a thrown value that belong to the failing program. */
export function readFrames(value: unknown, message: string): Frames {
  if (!hasFields(value) || message.length > MAX_MESSAGE_LENGTH) return NO_FRAMES;
  const { stack } = value;
  if (typeof stack !== 'string' || stack.length > 2 * MAX_MESSAGE_LENGTH) return NO_FRAMES;

  const start = endOfMessage(stack, message);
  const below = stack.slice(start, start + MAX_TRACE_LENGTH);
  const first = below.search(FIRST_FRAME);
  return first < 0 ? NO_FRAMES : framesOf(below.slice(first + 1));
}

/** Frames are read only below the message, which may itself quote a stack. */
function endOfMessage(stack: string, message: string): number {
  if (!message.includes('\n')) return Math.max(0, stack.indexOf('\n'));
  const start = stack.slice(0, 2 * MAX_NAME_LENGTH).indexOf(message.slice(0, 16));
  return start >= 0 && stack.slice(start, start + message.length) === message ? start + message.length : 0;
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
  const own = all.filter((frame) => !frame.inPackage);
  const frames = own.length > 0 ? own : all;
  const [top] = frames;
  if (!top) return NO_FRAMES;
  const names = frames.map(({ fn, file }) => `${fn}@${file}`.replaceAll('|', '¦'));
  return { names, signature: names.slice(0, DEFAULT_STACK_FRAMES).join(','), top: `${top.fn}:${top.line}` };
}

/** Parses `fn (path:line:column)` or `path:line:column`. Frames that are not the program's give nothing. */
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
  if (RUNTIME_PATH.test(path) || INSTRUMENTATION_PATH.test(path) || callee.includes('mcpInstrument')) return undefined;

  const [base = ''] = path.slice(path.lastIndexOf('/') + 1).split(/[?:]/, 1);
  const file = base.slice(-MAX_NAME_LENGTH).replace(BUILD_MARKS, '');
  const minified = Number(column) >= MINIFIED_COLUMN || file !== base || file.includes('.min.');
  const fn = callee.slice(0, MAX_NAME_LENGTH).replace(CALL_MARKS, '') || '<anonymous>';
  return { fn: minified ? fn.replace(MINIFIED_NAME, '?') : fn, file, line, inPackage: PACKAGE_PATH.test(path) };
}
