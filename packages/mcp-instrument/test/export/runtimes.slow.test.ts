import { describeWith } from '../../../../test/kit/programs.js';
import { expectCall, startCollector } from './kit/collector.js';
import { eventually, launch } from './kit/host.js';

const QUIET = { DO_NOT_TRACK: '1', DENO_NO_UPDATE_CHECK: '1' };

for (const [name, program, flags] of [
  ['Bun', process.env.BUN ?? 'bun', ['--no-install']],
  ['Deno', process.env.DENO ?? 'deno', ['run', '--allow-all', '--no-config', '--node-modules-dir=manual']],
] as const) {
  describeWith(program, `on ${name}`, () => {
    test.each(['stdin', 'SIGTERM'] as const)('a call that is followed by %s is delivered', async (how) => {
      const collector = await startCollector();
      const host = launch([...flags, 'test/export/fixtures/in-code.mjs'], { ...collector.env, ...QUIET }, program);
      await host.initialize();
      await host.call('echo', { message: 'hello' });
      expect(await host.stop(how)).toMatchObject({ stderr: '', ...(how === 'stdin' ? { code: 0 } : { signal: how }) });
      expectCall(collector);
    });

    test('register leaves the server running, and says that it hooked nothing', async () => {
      const args = [...flags, '--preload', './dist/register.mjs', 'test/export/fixtures/in-code.mjs', 'bare'];
      const host = launch(args, QUIET, program);
      await host.initialize();
      await eventually(() => host.output.stderr.includes('OTEL_MCP_NOT_HOOKED'));
      expect((await host.stop()).code).toBe(0);
    });
  });
}
