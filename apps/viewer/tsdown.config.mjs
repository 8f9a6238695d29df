import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

const here = (path) => join(import.meta.dirname, path);
const read = (path) => readFileSync(path, 'utf8');

const INLINED = {
  preact: here('node_modules/preact'),
  '@preact/signals': here('node_modules/@preact/signals'),
  '@preact/signals-core': join(realpathSync(here('node_modules/@preact/signals')), '../signals-core'),
  uplot: here('node_modules/uplot'),
};

/** Where two rules are equally specific, the later file wins. */
const STYLES = ['base', 'charts', 'layout', 'tables', 'calls', 'attention', 'facts', 'changes'];

/** Writes the styles as one file, and the licences of the inlined packages as another. */
const assets = {
  name: 'assets',
  generateBundle() {
    const emit = (fileName, parts) => this.emitFile({ type: 'asset', fileName, source: parts.join('\n') });
    const styles = STYLES.map((name) => here(`src/styles/${name}.css`));
    emit('page.css', [join(INLINED.uplot, 'dist/uPlot.min.css'), ...styles].map(read));
    emit(
      'LICENSES.txt',
      Object.entries(INLINED).map(([name, path]) => `# ${name}\n\n${read(join(path, 'LICENSE'))}`),
    );
  },
};

export default {
  entry: { page: 'src/main.tsx' },
  platform: 'browser',
  target: 'es2023',
  minify: true,
  dts: false,
  logLevel: 'warn',
  deps: { onlyBundle: false },
  treeshake: { moduleSideEffects: (id) => !/[\\/](packages|@opentelemetry)[\\/]/.test(id) },
  copy: ['src/index.html', 'src/icon.svg'],
  plugins: [assets],
};
