import { OTHER, UNNAMED, type JournalEntry } from '@x/mcp-instrument/internal';
import { tagsAgree } from './request-tag.js';
import { Timeline, type Fits, type Found, type Span } from './timeline.js';

/** Which server and tool something is about. Either name may be unknown to one side. */
interface Subject {
  readonly server: string;
  readonly tool?: string | undefined;
}

/** Another side's sighting of the same thing. */
export interface Twin extends Subject {
  readonly at: number;
  readonly byServer: boolean;
}

/** One side's sight of a call, a failure, a cost or a finding, and the time within which the others would see it. */
export interface Sighting extends Subject, Span {
  readonly kind: string;
  readonly side: JournalEntry['side'];
  /** Two sightings are twins only if their tags agree. */
  readonly tag: number;
  /** Another side may know the server by any name. */
  readonly anyServer: boolean;
  /** It may never have reached the server, so only a sighting within its own time can be its twin. */
  readonly strict?: boolean;
}

/** A set of sides, with one bit for each. */
type Sides = number;

const [SERVER, COMMAND, CLIENT] = [1, 2, 4];

const bitOf = ({ side }: Sighting): Sides => (side === undefined ? SERVER : side === 'command' ? COMMAND : CLIENT);

/** The times of one kind of thing about one tool, by the sides that have seen it so far. */
interface Lane extends Subject {
  readonly seenBy: Map<Sides, Timeline>;
}

interface Match {
  readonly lane: Lane;
  readonly sides: Sides;
  readonly found: Found;
}

function timelineOf({ seenBy }: Lane, sides: Sides): Timeline {
  let timeline = seenBy.get(sides);
  if (!timeline) seenBy.set(sides, (timeline = new Timeline()));
  return timeline;
}

/** Of the things that the accepted sides have seen within a time, this is the first to end. */
function overlapping(
  lane: Lane,
  accepts: (sides: Sides) => boolean,
  { from, to }: Span,
  fits: Fits,
): Match | undefined {
  let first: Match | undefined;
  for (const [sides, timeline] of lane.seenBy) {
    const found = accepts(sides) ? timeline.overlapping(from, to, fits) : undefined;
    if (found && (!first || found.to < first.found.to)) first = { lane, sides, found };
  }
  return first;
}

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

const widened = ({ from, to }: Span, ms: number): Span => ({ from: from - ms, to: to + ms });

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
  #sides: Sides = 0;
  #count = 0;
  #latest = -Infinity;

  /** Gives another side's sighting of the same thing, which this side can use once. If there is none, this one is kept. */
  twinOf(sighting: Sighting): Twin | undefined {
    const { from, to, tag } = sighting;
    const bit = bitOf(sighting);
    const own = this.#byKind.get(sighting.kind)?.get(sighting.server)?.get(sighting.tool);
    const match = this.#sides & ~bit ? this.#match(sighting, own) : undefined;
    this.#sides |= bit;
    if (!match) {
      this.#keep(sighting, own ?? this.#newLane(sighting));
      return undefined;
    }
    const { lane, sides, found } = match;
    timelineOf(lane, sides).remove(found);
    timelineOf(lane, sides | bit).add(Math.min(from, found.from), Math.max(to, found.to), Math.max(tag, found.tag));
    return { server: lane.server, tool: lane.tool, at: found.from, byServer: (sides & SERVER) !== 0 };
  }

  /** Frees what no entry that is still to be written can be about. */
  forgetOld(): void {
    if (this.#count < KEPT_SIGHTINGS) return;
    const time = Math.min(this.#latest, Date.now()) - MAX_OPEN_MS;
    for (const { seenBy } of this.#lanes)
      for (const timeline of seenBy.values()) this.#count -= timeline.forgetBefore(time);
  }

  #keep(sighting: Sighting, lane: Lane | undefined): void {
    if (!lane || this.#count >= MAX_SIGHTINGS) return;
    const { from, to, tag } = sighting;
    timelineOf(lane, bitOf(sighting)).add(from, to, tag);
    this.#count++;
    if (from > this.#latest) this.#latest = from;
  }

  #match(sighting: Sighting, own: Lane | undefined): Match | undefined {
    const [span, bit] = [widened(sighting, ROUNDING_MS), bitOf(sighting)];
    const othersOnly = (sides: Sides) => (sides & bit) === 0;
    const fits = (tag: number) => tagsAgree(tag, sighting.tag);
    const look = (lane: Lane) => overlapping(lane, othersOnly, span, fits);
    const match = (own && look(own)) ?? this.#underOtherName(sighting, look);
    if (match || !own || sighting.strict) return match;
    // Calls that overlap and share a tag can't be told apart. One may have taken this one's twin, and left its own.
    const rival = overlapping(own, (sides) => sides !== bit && !othersOnly(sides), span, fits)?.found;
    return rival && overlapping(own, othersOnly, widened(rival, SWAP_MS), fits);
  }

  #underOtherName(
    { kind, server, anyServer, tool, from }: Sighting,
    look: (lane: Lane) => Match | undefined,
  ): Match | undefined {
    const distance = ({ found }: Match) => Math.abs(found.from - from);
    let nearest: Match | undefined;
    for (const tools of alike(this.#byKind.get(kind), anyServer ? UNNAMED : server, UNNAMED)) {
      for (const lane of alike(tools, tool, OTHER)) {
        const match = look(lane);
        if (match && (!nearest || distance(match) < distance(nearest))) nearest = match;
      }
    }
    return nearest;
  }

  #newLane({ kind, server, tool }: Sighting): Lane | undefined {
    if (this.#lanes.length >= MAX_LANES) return undefined;
    const lane = { server, tool, seenBy: new Map<Sides, Timeline>() };
    const servers = this.#byKind.get(kind) ?? new Map<string, Map<string | undefined, Lane>>();
    const tools = servers.get(server) ?? new Map<string | undefined, Lane>();
    this.#byKind.set(kind, servers.set(server, tools.set(tool, lane)));
    this.#lanes.push(lane);
    return lane;
  }
}
