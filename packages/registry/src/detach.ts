/** Copies a string that is going to be kept. In V8, a string that was cut from a longer one keeps all of that alive. */
export const detach = (text: string): string => ` ${text}`.slice(1);
