import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { emptyFolder } from '../../../../test/kit/folders.js';
import { NODE22 } from '../../../../test/kit/programs.js';
import { INFO, text } from './sdks.js';

/** The tools, resources and prompts that the suite's scenarios ask for by name. */
export function conformanceServer(sdk) {
  const server = new sdk.McpServer(INFO, { capabilities: { logging: {} } });
  const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
  const resource = {
    type: 'resource',
    resource: { uri: 'test://embedded-resource', mimeType: 'text/plain', text: 'x' },
  };
  const notify = (extra, method, params) => (extra.sendNotification ?? extra.mcpReq.notify)({ method, params });
  const thrice = (method, params) => async (_, extra) => {
    for (const n of [0, 50, 100]) await notify(extra, method, params(n, extra._meta ?? extra.mcpReq?._meta));
    return text('done');
  };
  const askClient = (method, params) => async (_, extra) =>
    text(JSON.stringify(await (extra.sendRequest ?? extra.mcpReq.send)({ method, params }, z.looseObject({}))));
  const tools = {
    test_simple_text: () => text('x'),
    test_image_content: () => ({ content: [image] }),
    test_audio_content: () => ({ content: [{ type: 'audio', data: 'AAAA', mimeType: 'audio/wav' }] }),
    test_embedded_resource: () => ({ content: [resource] }),
    test_multiple_content_types: () => ({ content: [...text('x').content, image, resource] }),
    test_error_handling: () => Promise.reject(new Error('on purpose')),
    test_tool_with_logging: thrice('notifications/message', (data) => ({ level: 'info', data })),
    test_tool_with_progress: thrice('notifications/progress', (progress, { progressToken }) => ({
      progressToken,
      progress,
      total: 100,
    })),
    test_sampling: askClient('sampling/createMessage', { messages: [], maxTokens: 1 }),
    test_elicitation: askClient('elicitation/create', {
      message: 'Who?',
      requestedSchema: { type: 'object', properties: {} },
    }),
  };
  for (const [name, run] of Object.entries(tools))
    server.registerTool(name, { description: name, inputSchema: z.looseObject({}) }, run);
  const prompts = {
    test_simple_prompt: text('x').content[0],
    test_prompt_with_image: image,
    test_prompt_with_embedded_resource: resource,
  };
  for (const [name, content] of Object.entries(prompts)) {
    server.registerPrompt(name, { description: name }, () => ({ messages: [{ role: 'user', content }] }));
  }
  for (const [name, body] of Object.entries({ text: { text: 'x' }, binary: { blob: 'AAAA' } })) {
    const uri = `test://static-${name}`;
    server.registerResource(name, uri, { description: name }, () => ({
      contents: [{ uri, mimeType: 'text/plain', ...body }],
    }));
  }
  return server;
}

/** Installs the official suite before the tests. Gives a function that runs it against a URL. */
export function useConformanceSuite() {
  const folder = emptyFolder({ 'package.json': '{}' });
  beforeAll(
    () => folder.run('npm', 'install', '--prefer-offline', '@modelcontextprotocol/conformance@0.1.16'),
    300_000,
  );

  return async (url: URL) => {
    const out = emptyFolder().path;
    // It exits non-zero, since our server leaves out some optional features.
    await folder.run(NODE22, 'node_modules/.bin/conformance', 'server', '--url', url.href, '-o', out).catch(() => {});
    const checks = readdirSync(out).flatMap((run) => JSON.parse(readFileSync(join(out, run, 'checks.json'), 'utf8')));
    return checks.map(({ id, status, errorMessage }) => ({ id, status, errorMessage }));
  };
}
