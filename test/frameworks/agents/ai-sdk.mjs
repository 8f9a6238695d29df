import { client, tools } from '../ai-sdk.js';

for (const amount of JSON.parse(process.env.AMOUNTS)) await tools.charge.execute({ amount }, {});
await client.close();
