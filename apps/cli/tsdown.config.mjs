import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, library } from '../../tsdown.base.mjs';

const UMBRELLA = join(import.meta.dirname, '../../packages/mcp-instrument/dist');
const PACKAGE = /^(.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+))[\\/]/;

const licencesIn = (folder) =>
  readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => [file, readFileSync(join(folder, file), 'utf8')]);

/** Writes the licences of the inlined packages, and of those that the umbrella has inlined, to one file. */
const licences = {
  name: 'licences',
  generateBundle() {
    const inlined = new Map([...this.getModuleIds()].map((id) => PACKAGE.exec(id)?.slice(1) ?? []));
    inlined.delete(undefined);
    const texts = [...inlined].flatMap(([folder, name]) => licencesIn(folder).map(([, text]) => [name, text]));
    const source = [...texts, ...licencesIn(UMBRELLA)].sort().map(([name, text]) => `# ${name}\n\n${text}`);
    this.emitFile({ type: 'asset', fileName: 'LICENSES.txt', source: source.join('\n\n') });
  },
};

// Dev dependencies are inlined, so that the tarball installs alone and a start reads few files.
export default {
  ...app({ main: 'src/main.ts', 'demo-shop': 'src/view/demo/shop.ts' }),
  copy: [{ from: 'node_modules/viewer/dist/*', to: 'dist/page' }],
  target: 'node20',
  inputOptions: { resolve: { mainFields: ['module', 'main'] } },
  deps: { onlyBundle: false },
  plugins: [...library().plugins, licences],
};
