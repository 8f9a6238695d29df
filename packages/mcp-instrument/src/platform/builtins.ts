/** One of Node's modules, loaded only when it is needed and unseen by bundlers. Before Node 20.16 it is `undefined`. */
export function builtin(name: string): unknown {
  return (process as { getBuiltinModule?(name: string): unknown }).getBuiltinModule?.(name);
}
