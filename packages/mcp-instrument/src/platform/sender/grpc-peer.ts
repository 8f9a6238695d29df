import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { warnOnce } from '../../diagnostics.js';

function resolvesGrpc(from: string): boolean {
  try {
    return !!createRequire(from).resolve('@grpc/grpc-js');
  } catch {
    return false;
  }
}

/** The file from which the optional peer resolves: this one, or the server's when we are installed apart from it. */
export function findGrpcPeer(): string | undefined {
  // The ES build has `import.meta.url` here, and a user's bundler may leave either undefined.
  const here = typeof __filename === 'string' ? [__filename] : [];
  const from = [...here, resolve(process.argv[1] ?? 'index.js')].find(resolvesGrpc);
  if (!from) {
    warnOnce(
      'OTEL_MCP_GRPC_MISSING',
      'Signals set to grpc are not exported, because the gRPC library is missing. ' +
        'Run "npm install @grpc/grpc-js" where @x/mcp-instrument is installed, or use http/protobuf.',
    );
  }
  return from;
}
