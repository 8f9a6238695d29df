// `mcp-instrument report` on a full journal, against a program that only reads and parses its lines.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { Journal, MAIN, PRINT_PEAK } from './journal.js';
import { medians, printTable } from './measure.js';

const ROUNDS = 3;

const PARSE = `for (const name of fs.readdirSync(process.argv[1])) {
  for (const line of fs.readFileSync(path.join(process.argv[1], name), 'utf8').split('\\n')) if (line) JSON.parse(line);
}`;

export async function benchReport(): Promise<void> {
  const journal = new Journal();
  const report = [MAIN, 'report', '--journal', journal.folder];
  const cases = [
    { name: 'read and parse', args: ['-e', PARSE, journal.folder], peakKb: 0 },
    { name: 'report', args: report, peakKb: 0 },
    { name: 'report --json', args: [...report, '--json'], peakKb: 0 },
  ];
  try {
    journal.fill();
    const times = await medians(cases, ROUNDS, (item) => {
      const start = performance.now();
      const options = { encoding: 'utf8', maxBuffer: Infinity } as const;
      const output = execFileSync(process.execPath, ['--import', PRINT_PEAK, ...item.args], options);
      item.peakKb = Math.max(item.peakKb, Number(output.trimEnd().split('\n').at(-1)));
      return performance.now() - start;
    });
    printTable([
      [`256 MB, ${journal.calls.toLocaleString('en-US')} calls`, 'ms', 'target 2×', 'most memory, MB'],
      ...cases.map(({ name, peakKb }, n) => {
        const [floor = NaN, ms = NaN] = [times[0], times[n]];
        return [name, ms.toFixed(0), `${(ms / floor).toFixed(2)}×`, (peakKb / 1024).toFixed(0)];
      }),
    ]);
  } finally {
    rmSync(journal.folder, { recursive: true });
  }
}
