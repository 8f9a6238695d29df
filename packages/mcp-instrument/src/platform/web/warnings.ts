import type * as node from '../warnings.js';

export const emitWarning: typeof node.emitWarning = (code, message) => {
  console.warn(`[${code}] McpInstrumentWarning: ${message}`);
};

export const emitWarningAtOnce: typeof node.emitWarningAtOnce = emitWarning;
