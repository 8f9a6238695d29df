import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calcPrice, extractUsage, findProvider, waitForUpdate } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { costOfReport, costTracker } from '../src/index.js';

const NOW = Date.UTC(2026, 11, 1, 12);
const settings = costTracker.configure({});
const priceOf = (report, now = NOW) => costOfReport(report, settings, now)?.price;

/** The price package's answer when it is told the provider and the API, which we have to work out. */
function listed(providerId, flavor, body, model?, now = NOW) {
  const extracted = extractUsage(findProvider({ providerId }), body, flavor);
  return calcPrice(extracted.usage, model ?? extracted.model, { providerId, timestamp: new Date(now) });
}

function put(holder, [step, next, ...rest], value) {
  if (next === undefined) holder[step] = value;
  else if (typeof next === 'string') put((holder[step] ??= {}), [next, ...rest] as any, value);
  else put((holder[step] ??= [])[holder[step].push({ [next.field]: next.match.equals }) - 1], rest as any, value);
}

/** A reply with the fields that an extractor reads: large totals, and parts that fit inside them. */
function replyFor({ root, model_path, mappings }, model, draw) {
  const [reply, usage] = [{}, {}];
  const byPath = new Map<string, any[]>();
  for (const mapping of mappings) {
    const key = JSON.stringify(mapping.path);
    byPath.set(key, [...(byPath.get(key) ?? []), mapping]);
  }
  for (const uses of byPath.values()) {
    const path = [uses[0].path].flat() as any;
    const isTotal = uses.length === 1 && /^(in|out)put_tokens$/.test(uses[0].dest);
    const depth = uses[0].dest.split('_').length + (uses[0].dest.startsWith('cache') ? 1 : 0);
    const [min, max] = path.length === 1 ? [1000, 2000] : depth > 4 ? [0, 10] : [50, 100];
    if (isTotal) put(usage, path, draw(20_000, 300_000));
    else if (path.length === 1 || uses[0].required || draw(0, 1)) put(usage, path, draw(min, max));
  }
  put(reply, [root].flat() as any, usage);
  put(reply, [model_path].flat() as any, model);
  return reply;
}

test('each API of each provider in the price package is priced as the package prices it', async () => {
  const wrong = [];
  const tally = { apis: 0, compared: 0, known: 0 };
  const random = fc.sample(fc.noBias(fc.nat()), { seed: 12, numRuns: 100_000 });
  const draw = (min, max) => min + (random.pop() % (max - min + 1));
  for (const provider of await waitForUpdate()) {
    for (const extractor of provider.extractors ?? []) {
      // Cohere's `tokens` are not what it bills, and no OCR reply says that it was annotated.
      if (/^(tokens|ocr_annotated)$/.test(extractor.api_flavor)) continue;
      const root = provider.id === 'cursor' ? 'usage' : extractor.root;
      tally.apis++;
      for (let run = 0; run < 40; run++) {
        const { id } = provider.models[draw(0, provider.models.length - 1)];
        const reply = replyFor({ ...extractor, root }, `${provider.id}/${id}`, draw);
        const now = NOW + draw(0, 23) * 3_600_000;
        let expected;
        try {
          expected = listed(provider.id, extractor.api_flavor, reply, id, now)?.total_price;
        } catch {
          continue;
        }
        if (!expected) continue;
        const price = priceOf(reply, now);
        tally.compared++;
        if (price?.status === 'known') tally.known++;
        const isRight = price && Math.abs((price.usd ?? expected) - expected) < 1e-9;
        if (!isRight) wrong.push(JSON.stringify([provider.id, extractor.api_flavor, id, price, expected]));
      }
    }
  }
  expect(wrong).toEqual([]);
  expect(tally.apis).toBeGreaterThan(80);
  expect(tally.known / tally.compared).toBeGreaterThan(0.95);
});

describe('Gemini', () => {
  const tokens = fc.nat(150_000);
  const call = fc.record({
    model: fc.constantFrom('gemini-2.5-flash', 'gemini-2.5-pro', 'gemini-2.5-flash-image', 'gemini-3.8-live'),
    ...{ text: tokens, audio: tokens, answer: tokens, image: tokens, thoughts: tokens, tool: tokens },
  });

  test('costs the same in camel case, in snake case, and from the Live and Interactions APIs', () => {
    const property = fc.property(call, ({ model, text, audio, answer, image, thoughts, tool }) => {
      const [input, output] = [text + audio, answer + image];
      const total = input + output + thoughts + tool;
      const inputs = (key) => [
        { modality: 'TEXT', [key]: text },
        { modality: 'AUDIO', [key]: audio },
      ];
      const outputs = (key) => [{ modality: 'IMAGE', [key]: image }];
      const lower = (items) => items.map((item) => ({ ...item, modality: item.modality.toLowerCase() }));
      const shared = {
        ...{ promptTokenCount: input, promptTokensDetails: inputs('tokenCount'), totalTokenCount: total },
        ...{ thoughtsTokenCount: thoughts, toolUsePromptTokenCount: tool },
      };
      const camel = { ...shared, candidatesTokenCount: output, candidatesTokensDetails: outputs('tokenCount') };
      const live = { ...shared, responseTokenCount: output, responseTokensDetails: outputs('tokenCount') };
      const snake = {
        ...{ prompt_token_count: input, prompt_tokens_details: inputs('token_count'), total_token_count: total },
        ...{ candidates_token_count: output, candidates_tokens_details: outputs('token_count') },
        ...{ thoughts_token_count: thoughts, tool_use_prompt_token_count: tool, cached_content_token_count: null },
      };
      const interaction = {
        ...{ total_input_tokens: input, input_tokens_by_modality: lower(inputs('tokens')), total_tokens: total },
        ...{ total_output_tokens: output, output_tokens_by_modality: lower(outputs('tokens')) },
        ...{ total_thought_tokens: thoughts, total_tool_use_tokens: tool, total_cached_tokens: 0 },
      };
      const { total_price } = listed('google', 'default', { modelVersion: model, usageMetadata: camel });
      for (const report of [
        { modelVersion: model, usageMetadata: camel },
        { model, usageMetadata: live },
        { model_version: model, usage_metadata: snake },
        { model, usage: interaction },
      ]) {
        expect(priceOf(report)).toEqual({ status: 'known', usd: expect.closeTo(total_price, 9) });
      }
    });
    fc.assert(property, { seed: 12, numRuns: 100 });
  });
});

// What `ai` 5.0, 6.0 and 7.1 and LangChain 1.5 gave when a local server answered them with the replies on the first line.
describe('what a library makes of a reply', () => {
  const [{ replies }, ...reports] = readFileSync(join(__dirname, 'fixtures/cost-libraries.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const APIS = {
    anthropic: ['anthropic'],
    audio: ['openai', 'chat'],
    bedrock: ['aws'],
    chat: ['openai', 'chat'],
    responses: ['openai', 'responses'],
    xai: ['x-ai', 'chat'],
  };
  /** The library dropped counts that bear on the price, and its report shows that. */
  const UNKNOWN = /^ai@\d audio|^(ai@5|langchain \S+) geminiImage|^langchain \S+ gemini/;
  /** It dropped them without a trace: cache writes, their lifetime, searches, or which of the input was audio. */
  const TRACELESS = /^ai@5 (anthropic|bedrock)|^langchain usage_metadata anthropic/;

  test.each(reports.map(({ via, reply, report }) => [`${via} ${reply}`, reply, report]))(
    '%s',
    (name, reply, report) => {
      const [providerId, flavor] = APIS[reply] ?? ['google'];
      const { total_price } = listed(providerId, flavor, replies[reply]);
      const { status, usd } = priceOf(report);
      const isUnknown = UNKNOWN.test(name) || name === 'ai@5 geminiAudio';
      expect(status).toBe(isUnknown ? 'unknown' : 'known');
      if (isUnknown || TRACELESS.test(name)) expect(usd).toBeLessThan(total_price);
      else expect(usd).toBeCloseTo(total_price, 9);
    },
  );
});
