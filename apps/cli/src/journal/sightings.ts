import { OTHER, UNNAMED } from '@x/mcp-instrument/internal';
import { Timeline, type Found, type Span } from './timeline.js';

/** Which server and tool something is about. Either name may be unknown to one side. */
export interface Subject {
  readonly server: string;
  readonly tool?: string | undefined;
}

/** The other side's sighting of the same thing. */
export interface Twin extends Subject {
  readonly at: number;
}

/** One side's sight of a call, a failure, a cost or a finding, and the time within which the other side would see it. */
export interface Sighting extends Subject, Span {
  readonly kind: string;
  readonly byClient: boolean;
  /** It may never have reached the other side, so only a sighting within its own time can be its twin. */
  readonly strict?: boolean;
}

/** The sightings of one kind of thing about one tool: each side's that have no twin yet, and the times of the pairs. */
interface Lane extends Subject {
  readonly ofClient: Timeline;
  readonly ofServer: Timeline;
  readonly paired: Timeline;
}

const otherSide = (lane: Lane, { byClient }: Sighting) => (byClient ? lane.ofServer : lane.ofClient);

/** Each side rounds its times to a millisecond. */
const ROUNDING_MS = 2;
/** How far apart two sightings may be if each has lost its twin to a call that ran at the same time. */
const SWAP_MS = 5000;
const MAX_LANES = 50_000;
/** More than a full journal has, unless nearly every call has a failure or a price. */
const MAX_SIGHTINGS = 3_000_000;
const KEPT_SIGHTINGS = 50_000;
/** A writer ends a request that has been open for an hour, so no later entry can be about an older one. */
const MAX_OPEN_MS = 3_700_000;

/** What is kept under a name, and under the name for one that is not known. An unknown name may be any. */
function alike<Name, Value>(values: ReadonlyMap<Name, Value> | undefined, name: Name, unknown: Name): Value[] {
  if (name === unknown) return [...(values?.values() ?? [])];
  return [values?.get(name), values?.get(unknown)].filter((value) => value !== undefined);
}

/** When each side saw each call, failure, cost or finding that has been counted. */
export class Sightings {
  /** By the kind of thing, the server and the tool. */
  readonly #byKind = new Map<string, Map<string, Map<string | undefined, Lane>>>();
  readonly #lanes: Lane[] = [];
  #hasClient = false;
  #hasServer = false;
  #count = 0;
  #latest = -Infinity;

  /** Gives the other side's sighting of the same thing, which is then used up. If there is none, this one is kept. */
  twinOf(sighting: Sighting): Twin | undefined {
    const { byClient, from, to } = sighting;
    const own = this.#byKind.get(sighting.kind)?.get(sighting.server)?.get(sighting.tool);
    const match = (byClient ? this.#hasServer : this.#hasClient) ? this.#match(sighting, own) : undefined;
    if (!match) {
      this.#keep(sighting, own ?? this.#newLane(sighting));
      return undefined;
    }
    const [lane, found] = match;
    otherSide(lane, sighting).remove(found);
    lane.paired.add(Math.min(from, found.from), Math.max(to, found.to));
    return { server: lane.server, tool: lane.tool, at: found.from };
  }

  /** Frees what no entry that is still to be written can be about. */
  forgetOld(): void {
    if (this.#count < KEPT_SIGHTINGS) return;
    const time = Math.min(this.#latest, Date.now()) - MAX_OPEN_MS;
    for (const { ofClient, ofServer, paired } of this.#lanes)
      this.#count -= ofClient.forgetBefore(time) + ofServer.forgetBefore(time) + paired.forgetBefore(time);
  }

  #keep({ byClient, from, to }: Sighting, lane: Lane | undefined): void {
    if (!lane || this.#count >= MAX_SIGHTINGS) return;
    (byClient ? lane.ofClient : lane.ofServer).add(from, to);
    if (byClient) this.#hasClient = true;
    else this.#hasServer = true;
    this.#count++;
    if (from > this.#latest) this.#latest = from;
  }

  #match(sighting: Sighting, own: Lane | undefined): [Lane, Found] | undefined {
    const [from, to] = [sighting.from - ROUNDING_MS, sighting.to + ROUNDING_MS];
    const found = own && otherSide(own, sighting).overlapping(from, to);
    if (found) return [own, found];
    const renamed = this.#underOtherName(sighting, from, to);
    if (renamed || !own || sighting.strict) return renamed;
    // Calls that overlap can't be told apart. One of them may have taken this one's twin, and left its own.
    const rival = own.paired.overlapping(from, to);
    const left = rival && otherSide(own, sighting).overlapping(rival.from - SWAP_MS, rival.to + SWAP_MS);
    return left && [own, left];
  }

  #underOtherName(sighting: Sighting, from: number, to: number): [Lane, Found] | undefined {
    let nearest: [Lane, Found] | undefined;
    for (const tools of alike(this.#byKind.get(sighting.kind), sighting.server, UNNAMED)) {
      for (const lane of alike(tools, sighting.tool, OTHER)) {
        const found = otherSide(lane, sighting).overlapping(from, to);
        if (found && (!nearest || Math.abs(found.from - from) < Math.abs(nearest[1].from - from)))
          nearest = [lane, found];
      }
    }
    return nearest;
  }

  #newLane({ kind, server, tool }: Sighting): Lane | undefined {
    if (this.#lanes.length >= MAX_LANES) return undefined;
    const lane = { server, tool, ofClient: new Timeline(), ofServer: new Timeline(), paired: new Timeline() };
    const servers = this.#byKind.get(kind) ?? new Map<string, Map<string | undefined, Lane>>();
    const tools = servers.get(server) ?? new Map<string | undefined, Lane>();
    this.#byKind.set(kind, servers.set(server, tools.set(tool, lane)));
    this.#lanes.push(lane);
    return lane;
  }
}
