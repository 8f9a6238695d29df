// The demo's MCP server, on stdio. Version 1.5.0 renames an argument, has a bug, and adds a tool that clients reject.
// It speaks the protocol itself, so that the command's tarball needs no SDK.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

interface Tool {
  readonly description: string;
  readonly argument: string;
  readonly usualMs: number;
  readonly schema?: object;
  readonly usage?: object;
  readonly run: (value: string) => string;
}

interface Request {
  readonly id?: number;
  readonly method: string;
  readonly params: { protocolVersion?: string; name?: string; arguments?: Record<string, string> };
}

const [version] = process.argv.slice(2);
const deployed = version === '1.5.0';
const order = (deployed ? {} : { customer: { address: '1 Main Street' } }) as { customer: { address: string } };

function fromWarehouse(text: string): string {
  if (Math.random() < 0.025) throw new Error('connect ECONNREFUSED warehouse.internal:5432');
  return text;
}

const TOOLS: Readonly<Record<string, Tool>> = {
  search_products: {
    description: 'Finds products by name or description.',
    argument: 'query',
    usualMs: 25,
    run: (query) => `3 products match ${query}.`,
  },
  check_stock: {
    description: 'Says how many of a product are in the warehouse.',
    argument: 'sku',
    usualMs: 12,
    run: (sku) => fromWarehouse(`14 of ${sku} are in stock.`),
  },
  reserve: {
    description: 'Holds a product for a day.',
    argument: 'sku',
    usualMs: 40,
    run: (sku) => fromWarehouse(`${sku} is reserved.`),
  },
  forecast: {
    description: 'Forecasts the weather for a delivery.',
    argument: deployed ? 'location' : 'city',
    usualMs: 60,
    run: (place) => `It will be sunny in ${place}.`,
  },
  invoice: {
    description: 'Writes the invoice for an order.',
    argument: 'order',
    usualMs: 35,
    run: (id) => `Invoice ${id} goes to ${order.customer.address}.`,
  },
  summarise: {
    description: "Summarises the day's sales with a language model.",
    argument: 'topic',
    usualMs: 90,
    usage: { model: 'gpt-4o', usage: { prompt_tokens: 12_000, completion_tokens: 500 } },
    run: () => 'There is nothing new.',
  },
  ...(deployed && {
    refund: {
      description: 'Refunds an order, found by its number or by its invoice.',
      argument: 'order',
      usualMs: 30,
      schema: { anyOf: [{ required: ['order'] }, { required: ['invoice'] }] },
      run: (id) => `Order ${id} is refunded.`,
    },
  }),
};

const definitions = Object.entries(TOOLS).map(([name, { description, argument, schema }]) => ({
  name,
  description,
  inputSchema: {
    type: 'object',
    properties: { [argument]: { type: 'string' } },
    ...(schema ?? { required: [argument] }),
  },
}));

async function call({ name = '', arguments: given = {} }: Request['params']): Promise<object> {
  try {
    const tool = TOOLS[name];
    if (!tool) throw new Error(`Tool ${name} not found`);
    const value = given[tool.argument];
    if (value === undefined) throw new Error(`Invalid arguments: ${tool.argument} is required`);
    await sleep(tool.usualMs * (0.5 + 2 * Math.random() ** 4));
    return { content: [{ type: 'text', text: tool.run(value) }], _meta: tool.usage };
  } catch (error) {
    return { content: [{ type: 'text', text: (error as Error).message }], isError: true };
  }
}

async function answer({ id, method, params }: Request): Promise<void> {
  if (id === undefined) return;
  const hello = {
    protocolVersion: params.protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'shop', version },
  };
  const result =
    method === 'initialize' ? hello : method === 'tools/list' ? { tools: definitions } : await call(params);
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
}

createInterface(process.stdin).on('line', (line) => void answer(JSON.parse(line) as Request));
