import { app } from '../../tsdown.base.mjs';

export default app({ main: 'src/main.ts', worker: 'src/requests/worker.ts' });
