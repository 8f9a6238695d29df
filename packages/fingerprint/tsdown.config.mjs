import { library, web } from '../../tsdown.base.mjs';

export default [library(), web()];
