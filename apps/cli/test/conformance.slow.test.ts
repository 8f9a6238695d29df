import { conformanceServer, useConformanceSuite } from '../../../packages/mcp-instrument/test/kit/conformance.js';
import { serve, topology } from '../../../packages/mcp-instrument/test/kit/topologies.js';
import { describeWith, NODE22 } from '../../../test/kit/programs.js';
import { startProxy } from './kit/proxy.js';

describeWith(NODE22, 'the official conformance suite', () => {
  const check = useConformanceSuite();

  test.each(['v1 stateful HTTP', 'v2 stateful HTTP'])(
    'gives the same results through proxy as without it on %s',
    async (name) => {
      const served = topology(name);
      const { url } = await serve(served, () => conformanceServer(served.sdk));
      const proxy = await startProxy(url);
      const [direct, proxied] = [await check(url), await check(proxy.url)];

      // These servers do not check Host and Origin themselves. The proxy does, and so passes one more check.
      const guarded = ({ id }) => id === 'localhost-host-rebinding-rejected';
      expect(proxied.filter(guarded)).toMatchObject([{ status: 'SUCCESS' }]);
      expect(proxied.filter((it) => !guarded(it))).toEqual(direct.filter((it) => !guarded(it)));
      expect(direct.filter(({ status }) => status === 'SUCCESS').length).toBeGreaterThan(20);
      expect((await proxy.stop()).calls('test_simple_text')).toHaveLength(1);
    },
    300_000,
  );
});
