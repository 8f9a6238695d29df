/** One of Node's modules, loaded only when it is needed and unseen by bundlers. Outside Node, and before 20.16, it may be `undefined`. */
export function builtin(name: string): unknown {
  return (globalThis as { process?: { getBuiltinModule?(name: string): unknown } }).process?.getBuiltinModule?.(name);
}
