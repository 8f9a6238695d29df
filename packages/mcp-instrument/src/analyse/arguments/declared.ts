import { listOf } from '@x/trackers';
import { isObject, type JsonObject } from '../../json.js';
import { joinPath, resolve } from './schema-faults.js';

const MAX_SCHEMAS = 400;
const MAX_DEPTH = 16;
/** A name may hold dots and brackets of its own, and so span this many parts of a path. */
const MAX_PARTS_OF_NAME = 6;
const BEFORE_PART = /(?=\[|\.\S)/;
/** What joins a name to the path before it: `.age`, `[0]` or `["first name"]`. */
const JOINED = /^\.(.+)$|^\["?(.+?)"?\]$/;

/** A declared argument, or the arguments as a whole, and every schema that describes it. */
interface Place {
  readonly path: string;
  readonly schemas: readonly JsonObject[];
}

/** The names of the arguments that a schema declares. Only these are ever reported, since a caller chose none of them. */
export class DeclaredNames {
  readonly #root: JsonObject;
  readonly #top: Place;

  constructor(root: JsonObject) {
    this.#root = root;
    this.#top = { path: '', schemas: this.#alternatives([root]) };
  }

  /** The names at the top level, or those inside the top-level argument `outer`. */
  names(outer?: string): string[] {
    const place = outer === undefined ? this.#top : this.#inside(this.#top, outer);
    return [...new Set(place?.schemas.flatMap((schema) => Object.keys(propertiesOf(schema))))];
  }

  /** The declared part of a path, such as `rows[].age` for `['rows', 3, 'age']`. Empty if its first name is not declared. */
  pathOf(segments: readonly unknown[]): string {
    let place = this.#top;
    for (const segment of segments.slice(0, MAX_DEPTH)) {
      const inner = this.#inside(place, String(segment));
      if (!inner) break;
      place = inner;
    }
    return place.path;
  }

  /** The same for a path that is written out, as in `rows[3].age`. The longest name wins, so `user.name` may be one name. */
  pathIn(text: string): string {
    let parts = text.split(BEFORE_PART, MAX_DEPTH);
    let place = this.#top;
    for (let count = Math.min(parts.length, MAX_PARTS_OF_NAME); count > 0;) {
      const written = parts.slice(0, count).join('');
      const inner = this.#inside(place, written) ?? this.#inside(place, written.replace(JOINED, '$1$2'));
      if (inner) [place, parts] = [inner, parts.slice(count)];
      count = inner ? Math.min(parts.length, MAX_PARTS_OF_NAME) : count - 1;
    }
    return place.path;
  }

  #inside({ path, schemas }: Place, name: string): Place | undefined {
    const named = schemas.map(propertiesOf).flatMap((it) => (Object.hasOwn(it, name) ? [it[name]] : []));
    if (named.length > 0) return { path: joinPath(path, name), schemas: this.#alternatives(named) };
    const items = path && /^\d+$/.test(name) ? schemas.map((schema) => schema.items).filter(Boolean) : [];
    return items.length > 0 ? { path: `${path}[]`, schemas: this.#alternatives(items) } : undefined;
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
