import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { SdkName } from './sdks.js';
import type { Shop } from './shop.js';
import type { Sighting } from './telemetry.js';

/** Starts a shop in another process. */
export async function forkShop(sdk: SdkName, instanceKey: string, redisUrl = ''): Promise<Shop> {
  const child = fork(new URL('member.mjs', import.meta.url), [sdk, instanceKey, redisUrl]);
  const next = async <T>() => ((await once(child, 'message')) as [T])[0];
  const { url, error } = await next<{ url?: string; error?: string }>();
  if (url === undefined) throw new Error(error);
  return {
    url,
    sightings() {
      child.send('sightings');
      return next<Sighting[]>();
    },
    stop: () => child.disconnect(),
  };
}
