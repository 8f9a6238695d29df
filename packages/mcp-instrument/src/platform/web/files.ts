import type * as node from '../files.js';

export const readTextFile: typeof node.readTextFile = () => {
  throw new Error('This runtime has no files.');
};

export const findHostPackage: typeof node.findHostPackage = () => undefined;
