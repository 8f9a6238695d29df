interface MethodTraits {
  /** What `params.name` names. */
  readonly target?: 'tool' | 'prompt';
  /** It stays open by design. */
  readonly stream?: true;
}

/** The request methods of the protocol and its official extensions. */
export const METHODS: ReadonlyMap<string, MethodTraits> = new Map(
  Object.entries({
    initialize: {},
    ping: {},
    'server/discover': {},
    'tools/list': {},
    'tools/call': { target: 'tool' },
    'prompts/list': {},
    'prompts/get': { target: 'prompt' },
    'resources/list': {},
    'resources/templates/list': {},
    'resources/read': {},
    'resources/subscribe': {},
    'resources/unsubscribe': {},
    'completion/complete': {},
    'logging/setLevel': {},
    'roots/list': {},
    'sampling/createMessage': {},
    'elicitation/create': {},
    'tasks/get': {},
    'tasks/result': {},
    'tasks/list': {},
    'tasks/update': {},
    'tasks/cancel': {},
    'subscriptions/listen': { stream: true },
    'events/stream': { stream: true },
  } satisfies Record<string, MethodTraits>),
);

/** The first protocol version without sessions. Versions are dates, so they sort as text. */
export const FIRST_MODERN_VERSION = '2026-07-28';

/** A version that a client merely claims is believed only if it is one of these. */
export const PROTOCOL_VERSIONS: ReadonlySet<unknown> = new Set([
  '2024-10-07',
  '2024-11-05',
  '2025-03-26',
  '2025-06-18',
  '2025-11-25',
  FIRST_MODERN_VERSION,
]);
