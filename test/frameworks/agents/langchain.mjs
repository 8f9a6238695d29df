import { client, tools } from '../langchain.js';

const [charge] = tools;
for (const amount of JSON.parse(process.env.AMOUNTS))
  await charge.invoke({ type: 'tool_call', id: 'call', name: charge.name, args: { amount } });
await client.close();
