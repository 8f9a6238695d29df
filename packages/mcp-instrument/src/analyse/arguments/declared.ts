import { listOf } from '@x/trackers';
import { isObject, type JsonObject } from '../../json.js';
import { joinPath, resolve } from './schema-faults.js';

const MAX_SCHEMAS = 400;

/** The names of the arguments that a schema declares. Only these are ever reported, since a caller chose none of them. */
export class DeclaredNames {
  readonly #root: JsonObject;

  constructor(root: JsonObject) {
    this.#root = root;
  }

  get topLevel(): string[] {
    return [...new Set(this.#alternatives([this.#root]).flatMap((schema) => Object.keys(propertiesOf(schema))))];
  }

  /** The declared part of a path, such as `rows[].age` for `['rows', 3, 'age']`. Empty if its first name is not declared. */
  pathOf(segments: readonly unknown[]): string {
    let path = '';
    let schemas: unknown[] = [this.#root];
    for (const segment of segments.slice(0, 16)) {
      const name = String(segment);
      const all = this.#alternatives(schemas);
      schemas = all.map(propertiesOf).flatMap((it) => (Object.hasOwn(it, name) ? [it[name]] : []));
      if (schemas.length > 0) path = joinPath(path, name);
      else if (path && /^\d+$/.test(name) && all.some(({ items }) => items)) {
        schemas = all.map(({ items }) => items);
        path += '[]';
      } else break;
    }
    return path;
  }

  /** These schemas, and all that they refer to or combine. */
  #alternatives(schemas: readonly unknown[]): JsonObject[] {
    const found = new Set(schemas.filter(isObject));
    let left = MAX_SCHEMAS;
    for (const schema of found) {
      if (left <= 0) break;
      const branches = [schema.allOf, schema.anyOf, schema.oneOf].flatMap((list) => listOf(list).slice(0, left));
      left -= 1 + branches.length;
      for (const one of [resolve(this.#root, schema), ...branches]) if (isObject(one)) found.add(one);
    }
    return [...found];
  }
}

const propertiesOf = ({ properties }: JsonObject): JsonObject => (isObject(properties) ? properties : {});
