/** What a word says about its neighbours, as bits. A word may have several roles; `words.ts` lists them. */
export const Role = {
  // The words that hold a sentence together.

  /** Part of a sentence, and so not a value. Every role implies it, except `Date`, `Unit`, `Counted` and `Modifier`. */
  Prose: 1 << 0,
  /** Never what a clause is about: articles, auxiliaries, and the words of `not found` and `already exists`. */
  Grammar: 1 << 1,
  /** May stand between a word and what it announces: `exited with 1`. */
  Filler: 1 << 2,
  /** Starts what is said about a thing: the `was` of `user alice was`. */
  Predicate: 1 << 3,
  /** May be followed by a proper name: `meeting with Priya`. */
  Preposition: 1 << 4,
  /** Followed by a verb: `failed to notify`. */
  BeforeVerb: 1 << 5,

  // Words that announce a value, which is masked.

  /** A kind of thing, followed by one of them: `user alice`. */
  Entity: 1 << 6,
  /** Followed by the offending value: `received "abc"`. */
  Value: 1 << 7,
  /** Followed by what something is called: `entity named Alice`. */
  Naming: 1 << 8,
  /** Followed by whom or what something was for: `no results for banana`. */
  Purpose: 1 << 9,
  /** Followed by where the input came from: `cannot parse a URL from banana`. */
  Source: 1 << 10,
  /** Ends the name of a failed DNS look-up, which the host follows: `EAI_AGAIN billing`. */
  Lookup: 1 << 11,
  /** Followed by a value if a store was searched for it, `no such key cart`, and otherwise by a name. */
  Stored: 1 << 12,
  /** Rejects an input, which the clause may go on to repeat: `Unknown currency: XYZ`. */
  Rejects: 1 << 13,

  // Words that mark a name from the program or its schema, which is kept.

  /** Followed by a name: `column "email"`. */
  Name: 1 << 14,
  /** Followed by a name that may hold slashes: `module '@scope/pkg'`. */
  Module: 1 << 15,
  /** A quoted word after it is a name: `expected 'string'`. */
  BeforeName: 1 << 16,
  /** A quoted word before it is a name: `"exp" claim`. */
  AfterName: 1 << 17,
  /** Followed by one of a few fixed choices: `op=read`. */
  Setting: 1 << 18,
  /** Shows that its clause is about fields: `missing value for nickname`. */
  Schema: 1 << 19,
  /** Followed by a kind of thing, not by one of them: `Jira sprint`. */
  Modifier: 1 << 20,
  /** Followed by a preposition and then a service or type: `connect to Mailgun`. */
  Contacts: 1 << 21,

  // Words that mark a code or another message, which is kept.

  /** Followed by another message: `reason: "no such key"`. */
  Message: 1 << 22,
  /** Followed by a code of any form: `exit 137`. */
  Code: 1 << 23,
  /** Followed by an HTTP status: `answered 404`. */
  Status: 1 << 24,
  /** An HTTP method, whose URL may be followed by a status. */
  Method: 1 << 25,
  /** Ends a phrase that a status in brackets may follow: `Not Found (404)`. */
  Outcome: 1 << 26,

  // Words that themselves vary between occurrences.

  /** Part of a date. */
  Date: 1 << 27,
  /** A unit, which changes with the size of its number. */
  Unit: 1 << 28,
  /** A thing that is counted, and so is singular or plural. */
  Counted: 1 << 29,
  /** A host name that is spelled like a word. */
  Localhost: 1 << 30,
} as const;
