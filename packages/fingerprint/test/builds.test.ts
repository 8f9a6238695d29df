import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync, type BuildOptions } from 'esbuild';
import { computeFingerprint } from '../src/index.js';
import { errorWith } from './values.js';

const folder = mkdtempSync(join(tmpdir(), 'fingerprint-builds-'));
afterAll(() => rmSync(folder, { recursive: true }));

const STORE = `
  class StoreError extends Error { name = this.constructor.name }
  export function load(id) { throw new StoreError('User ' + id + ' not found') }
  export class Repo { async find(id) { await id; load(id) } }
  const settings = {};
  export function save() { settings.write() }`;
const MAIN = `
  import { load, Repo, save } from './store.js';
  (async () => {
    const errors = [];
    for (const call of [() => load(7), () => new Repo().find(8), save])
      try { await call() } catch (error) { errors.push([error.constructor.name, error.name, error.message, error.stack]) }
    console.log(JSON.stringify(errors));
  })();`;

/** A module with this many functions, and one whose name the store has too. Past 3,510, minified names have three letters. */
function library(size: number): string {
  const names = Array.from({ length: size }, (_, i) => `helper${i}`);
  const uses = Array(4).fill(names.join()).join();
  return `${names.map((name) => `function ${name}() {}`).join(';')}; function load() {} globalThis.kept = [load, ${uses}];`;
}

/** Builds and runs the program, and gives the errors that it caught. */
function errorsOf(importedFunctions: number, options: BuildOptions): Error[] {
  writeFileSync(join(folder, 'store.js'), STORE);
  writeFileSync(join(folder, 'library.js'), library(importedFunctions));
  writeFileSync(join(folder, 'main.js'), (importedFunctions ? "import './library.js';" : '') + MAIN);
  const [{ path, text }] = buildSync({
    entryPoints: [join(folder, 'main.js')],
    outdir: folder,
    bundle: true,
    write: false,
    ...options,
  }).outputFiles!;
  writeFileSync(path, text);
  return JSON.parse(execFileSync(process.execPath, [path], { encoding: 'utf8' })).map(
    ([className, name, message, stack]) => {
      const Class = Object.defineProperty(class extends Error {}, 'name', { value: className });
      return Object.assign(new Class(message), { name, stack });
    },
  );
}

test.each<[string, BuildOptions]>([
  ['minified', { minify: true, entryNames: 'server' }],
  ['minified, with a hash in its name', { minify: true, entryNames: 'server-[hash]' }],
  ['not minified', { entryNames: 'bundle' }],
])('adding an import to a bundle that is %s changes no fingerprint', (_, options) => {
  const [before, ...builds] = [0, 40, 3600, 3700].map((size) => errorsOf(size, options));
  const inputs = (errors: Error[]) => errors.map((error) => computeFingerprint(error).inputs);
  expect(new Set(inputs(before).map(({ stackSignature }) => stackSignature)).size).toBe(3);
  for (const after of builds) {
    expect(after[0].stack).not.toBe(before[0].stack);
    expect(inputs(after)).toEqual(inputs(before));
  }
});

test.each([
  // From two builds of one route with Next 16.
  [
    'c (/app/.next/server/chunks/[root-of-the-server]__0vq1g_0xjmj_a._.js:1:160)',
    'g (/app/.next/server/chunks/[root-of-the-server]__0ejuvclbnarg4._.js:1:24737)',
  ],
  [
    'Module.go (/app/.next/server/chunks/lib_lazy_01oj6cc8wo6s1.js:1:69)',
    'Module.go (/app/.next/server/chunks/_0vz2f-53yzwrm._.js:1:90)',
  ],
  ['load (/app/[root-of-the-server]__0a~b.cd._.js:9:5)', 'load (/app/[root-of-the-server]__11x-k_z._.js:9:5)'],
  ['Jte (/app/main.js:41:200)', 'une (/app/main.js:52:310)'],
  ['Object.48213 (/app/chunks/412.js:1:900)', 'Object.517 (/app/chunks/87.js:1:70)'],
  ['load (/app/main.k3x9a7q2m1zz.js:9:5)', 'load (/app/main.p0w8e4rtb6yu.js:9:5)'],
])('%s is the same frame as %s', (before, after) => {
  expect(computeFingerprint(errorWith('Boom', [after])).inputs).toEqual(
    computeFingerprint(errorWith('Boom', [before])).inputs,
  );
});

test.each([
  ['run (/app/main.js:1:9000)', 'run@main.js'],
  ['t.ack (/app/main.js:1:9000)', '?.ack@main.js'],
  ['une (/app/main.js:9:5)', 'une@main.js'],
  ['load2 (/app/users.js:9:5)', 'load2@users.js'],
  ['parseUtf8 (/app/index.mjs:9000:5)', 'parseUtf8@index.mjs'],
  ['Flow.runStep2 (/app/bundle.js:9:5)', 'Flow.runStep2@bundle.js'],
  ['listEc2 (/app/index.mjs:9000:5)', 'listEc2@index.mjs'],
  ['up (/app/migration_001_add_users.js:9:5)', 'up@migration_001_add_users.js'],
  ['load (/app/[root-of-the-server]__a1b2c3d4._.js:9:5)', 'load@[root-of-the-server]_._.js'],
])('%s keeps the names that no build chose', (frame, signature) => {
  expect(computeFingerprint(errorWith('Boom', [frame])).inputs.stackSignature).toBe(signature);
});
