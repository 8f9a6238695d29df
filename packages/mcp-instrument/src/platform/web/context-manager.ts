import { ROOT_CONTEXT, type Context, type ContextManager } from '@opentelemetry/api';
import { createAsyncContext } from './async-context.js';

/** OpenTelemetry's own manager imports modules of Node's. */
export function createContextManager(): ContextManager {
  const contexts = createAsyncContext<Context>();
  const manager: ContextManager = {
    active: () => contexts.getStore() ?? ROOT_CONTEXT,
    with: (context, work, self, ...args) => contexts.run(context, () => work.apply(self as never, args)),
    bind<Target>(context: Context, target: Target) {
      if (typeof target !== 'function') return target;
      return function (this: unknown, ...args: unknown[]) {
        return contexts.run(context, (): unknown => target.apply(this, args));
      } as Target;
    },
    enable: () => manager,
    disable: () => manager,
  };
  return manager;
}
