import { app } from '../../tsdown.base.mjs';

export default app(['src/main.ts', 'src/member.ts']);
