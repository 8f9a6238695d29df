import { describeWith, NODE22 } from '../../../test/kit/programs.js';
import { instrumentMcpServer } from '../src/index.js';
import { conformanceServer, useConformanceSuite } from './kit/conformance.js';
import { useTelemetry } from './kit/telemetry.js';
import { serve, topology } from './kit/topologies.js';

const otel = useTelemetry();

describeWith(NODE22, 'the official conformance suite', () => {
  const check = useConformanceSuite();
  const results = async (name, make) => check((await serve(topology(name), make)).url);

  test.each(['v1 stateful HTTP', 'v2 stateful HTTP'])('gives equal results with and without us on %s', async (name) => {
    const { sdk } = topology(name);
    const bare = await results(name, () => conformanceServer(sdk));
    expect(await results(name, () => instrumentMcpServer(conformanceServer(sdk)))).toEqual(bare);
    expect(bare.filter(({ status }) => status === 'SUCCESS').length).toBeGreaterThan(20);
    expect((await otel.calls()).length).toBeGreaterThan(9);
  });
});
