import { emptyFolder } from '../../../../test/kit/folders.js';
import { expectCall, SIGNALS, startCollector } from './kit/collector.js';
import { connect, official, REGISTER } from './kit/host.js';

describe.each([
  ['server-everything', 'stdio', 'echo'],
  ['server-filesystem', emptyFolder().path, 'list_allowed_directories'],
])('the unmodified %s', (name, argument, tool) => {
  test.each(['stdin', 'SIGTERM', 'SIGINT'] as const)('delivers one call that is followed by %s', async (how) => {
    const collector = await startCollector();
    const host = await connect([...REGISTER, official(name), argument], collector.env);
    await host.call(tool, { message: 'hello' });
    const { stdout, stderr } = await host.stop(how);

    expectCall(collector, tool);
    for (const line of stdout) expect(JSON.parse(line).jsonrpc).toBe('2.0');
    expect(stderr).not.toContain('Warning');
    for (const signal of SIGNALS) {
      expect(collector.records(signal)[0].resource['service.name']).toBe(`@modelcontextprotocol/${name}`);
    }
  });
});
