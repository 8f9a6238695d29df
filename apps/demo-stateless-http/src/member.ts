// A shop in a process of its own. It sends its URL or an error, then its sightings whenever it is asked.
import { createRedisStore } from '@x/mcp-instrument';
import { Redis } from 'ioredis';
import type { SdkName } from './sdks.js';
import { openShop } from './shop.js';

const [sdk, instanceKey, redisUrl] = process.argv.slice(2);
process.on('disconnect', () => process.exit());

const redis = redisUrl ? new Redis(redisUrl, { connectTimeout: 3000 }) : undefined;
redis?.on('error', ({ message }: Error) => process.send?.({ error: `Redis cannot be used: ${message}` }));
await redis?.ping();

const shop = await openShop(sdk as SdkName, { options: { instanceKey, store: redis && createRedisStore(redis) } });
process.on('message', () => void shop.sightings().then((sightings) => process.send?.(sightings)));
process.send?.({ url: shop.url });
