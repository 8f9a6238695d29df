import { parseArgs } from 'node:util';
import { wentAsTold } from './scene.js';
import { scenes } from './scenes.js';
import { SDKS, type SdkName } from './sdks.js';
import { BUDGET_USD, openShop } from './shop.js';
import { printHeader, printRow, printText } from './table.js';

const USAGE = 'Usage: npm run demo -- [--sdk v1|v2] [--redis URL | --serve], or npm run demo -- --view';

async function play(sdk: SdkName, redisUrl: string | undefined): Promise<void> {
  const warnings = new Set<string>();
  process
    .removeAllListeners('warning')
    .on('warning', ({ code, name }: Error & { code?: string }) => warnings.add(code ?? name));
  printText(
    `A real MCP client (SDK ${sdk}) calls a stateless HTTP server. Its tool "charge" always returns isError and reports ` +
      `2 cents of tokens, against a budget of ${Math.round(BUDGET_USD * 100)} cents. Each row shows four trackers after one request: ` +
      '"failures" from getObservationState(), the rest from exported spans and metrics.',
    '',
  );
  for (const scene of scenes(redisUrl)) {
    console.log(`\n${scene.title}\n`);
    printHeader();
    const seen = await scene.play(sdk);
    console.log();
    printText(`Why: ${scene.why}`);
    for (const code of warnings) printText(`The library says so too, once, with the warning ${code}.`);
    warnings.clear();
    if (!wentAsTold(scene, seen))
      throw new Error(`This scene did not go as it says. Expected ${JSON.stringify(scene.expected)}.`);
  }
  console.log('\nEvery scene went as it says.');
}

async function serve(sdk: SdkName): Promise<void> {
  const options = { instanceKey: 'demo', assumeSingleSession: true };
  const show = async () => {
    for (const seen of await shop.sightings()) printRow(`${seen.span}: ${seen.outcome}`, seen);
  };
  const shop = await openShop(sdk, { options }, () => void show());
  const body = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'charge', arguments: { order: 7 } } };
  console.log(`Serving at ${shop.url} until Ctrl-C. Point the MCP Inspector at it, or run this three times:\n`);
  console.log(
    `curl ${shop.url} \\\n  -H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream' \\`,
  );
  console.log(`  -d '${JSON.stringify(body)}'\n`);
  printHeader();
}

/** Becomes `mcp-instrument view --demo`, which takes the other arguments. */
async function view(args: readonly string[]): Promise<void> {
  process.argv.splice(2, Infinity, 'view', '--demo', ...args.filter((arg) => arg !== '--view'));
  await import(new URL('../../cli/dist/main.mjs', import.meta.url).href);
}

async function main(): Promise<void> {
  if (process.argv.includes('--view')) return view(process.argv.slice(2));
  const { values } = parseArgs({
    options: {
      sdk: { type: 'string', default: 'v2' },
      redis: { type: 'string' },
      serve: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  const sdk = values.sdk.trim().toLowerCase();
  if (values.help) {
    console.log(USAGE);
    return;
  }
  if (!Object.hasOwn(SDKS, sdk)) throw new TypeError('--sdk must be v1 or v2.');
  if (values.serve && values.redis) throw new TypeError('--redis is for the scenes, and does not go with --serve.');
  // The first scene is about having no key.
  delete process.env.OTEL_MCP_INSTANCE_KEY;
  await (values.serve ? serve(sdk as SdkName) : play(sdk as SdkName, values.redis?.trim()));
}

main().catch((error: unknown) => {
  console.error(
    `\n${error instanceof Error ? error.message : String(error)}${error instanceof TypeError ? `\n${USAGE}` : ''}`,
  );
  process.exit(1);
});
