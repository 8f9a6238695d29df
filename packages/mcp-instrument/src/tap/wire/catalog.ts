import { isObject, type JsonObject } from '../../json.js';
import { MAX_NAME_LENGTH } from '../../text.js';

type Kind = 'tool' | 'prompt';

const MAX_NAMES = 2000;

/** The tools and prompts that a server has listed, for when there is no `McpServer` to ask. */
export class Catalog {
  readonly #names = { tool: new Set<string>(), prompt: new Set<string>() };
  readonly #listed = { tool: false, prompt: false };

  /** Reads one page of `tools/list` or `prompts/list`. */
  learn(kind: Kind, result: JsonObject): void {
    const items = result[`${kind}s`];
    if (!Array.isArray(items)) return;
    const names = this.#names[kind];
    for (const item of items as unknown[]) {
      const name = isObject(item) ? item.name : undefined;
      if (typeof name === 'string' && name.length <= MAX_NAME_LENGTH && names.size < MAX_NAMES) names.add(name);
    }
    if (!result.nextCursor) this.#listed[kind] = true;
  }

  /** Nobody can tell before a listing has reached its last page. */
  offers(kind: Kind, name: string): boolean | undefined {
    return this.#names[kind].has(name) || (this.#listed[kind] ? false : undefined);
  }
}
