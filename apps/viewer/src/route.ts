// All that the page shows is named after the `#` of its address, so a link survives a reload.
import { signal } from '@preact/signals';

/** An undefined value is left out of the address. */
export type Parameters = Readonly<Record<string, string | undefined>>;

function read(): { page: string; parameters: Parameters } {
  const [, page = '', search] = /^#?\/?([^?]*)(.*)$/s.exec(location.hash) ?? [];
  return { page: page || 'overview', parameters: Object.fromEntries(new URLSearchParams(search)) };
}

export const route = signal(read());
addEventListener('hashchange', () => (route.value = read()));

export const queryOf = (parameters: Parameters): string =>
  new URLSearchParams(
    Object.entries(parameters).filter((entry): entry is [string, string] => entry[1] !== undefined),
  ).toString();

/** A link keeps the time range and the server filter. */
export function linkTo(page: string, parameters: Parameters = {}): string {
  const { range, server } = route.value.parameters;
  const query = queryOf({ range, server, ...parameters });
  return `#/${page}${query && `?${query}`}`;
}

/** A link to this page with some parameters changed. */
export const linkWith = (changes: Parameters): string =>
  linkTo(route.value.page, { ...route.value.parameters, ...changes });

/** Changes a filter, and adds no step to the browser's history. */
export function change(changes: Parameters): void {
  history.replaceState(null, '', linkWith(changes));
  route.value = read();
}

export const toolLink = (server: string, name: string): string => linkTo('tool', { of: server, name });
export const failureLink = (server: string, name: string): string => linkTo('failure', { of: server, name });
export const callerLink = (caller: string): string => linkTo('caller', { caller });
