import type { InstrumentOptions } from '../options.js';
import { registeredOptions } from './options.js';

type Hook = (server: object, options: InstrumentOptions, transport: object) => void;

interface Connectable {
  connect?: (this: object, transport: object, ...rest: unknown[]) => unknown;
}

const patched = new WeakSet<object>();

/** Runs `hook` ahead of every `connect()` of a server class. Anything that is no such class is left alone. */
export function beforeConnect(serverClass: unknown, hook: Hook): void {
  const prototype = (serverClass as { prototype?: Connectable } | undefined)?.prototype;
  const original = prototype?.connect;
  if (!original || patched.has(prototype)) return;
  patched.add(prototype);
  // Where `connect` is inherited, this shadows it, and so leaves clients, which share the base class, alone.
  prototype.connect = function connect(transport, ...rest): unknown {
    const options = registeredOptions();
    if (options instanceof Promise) return options.then(() => connect.call(this, transport, ...rest));
    hook(this, options, transport);
    return original.call(this, transport, ...rest);
  };
}
