import type { Source } from '../wire/connection.js';
import type { Transport } from './public-members.js';
import { TappedConnection } from './tapped-connection.js';
import { tapTransport } from './transport.js';

/** Watches a transport whose owner is no SDK object. Only its messages can be seen. */
export function tapBareTransport(transport: Transport, source: Source): void {
  let connection: TappedConnection | undefined;
  let inUse = false;
  // The owner sets its callbacks before it starts the transport, so they are wrapped then and no sooner.
  tapTransport(transport, {
    attach: () =>
      inUse ? (connection = new TappedConnection(source, transport, source.role === 'client')) : undefined,
  });
  inUse = true;
  const { close } = transport;
  transport.close = function mcpInstrumentClose(...args) {
    if (connection) connection.leaving = true;
    return close.apply(transport, args);
  };
}
