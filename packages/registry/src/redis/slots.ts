// A cluster runs a script only if all its keys are in one slot.

const SLOTS = 16_384;

/** CRC-16/XMODEM, of a string that has one character for each byte. */
function crcOf(bytes: string): number {
  let crc = 0;
  for (let i = 0; i < bytes.length; i++) {
    let mixed = (crc >> 8) ^ bytes.charCodeAt(i);
    mixed ^= mixed >> 4;
    crc = ((crc << 8) ^ (mixed << 12) ^ (mixed << 5) ^ mixed) & 0xffff;
  }
  return crc;
}

/** The slot that `CLUSTER KEYSLOT` gives for a key, which has one character for each byte. */
export const slotOf = (key: string): number => crcOf(/^[^{]*\{([^}]+)\}/.exec(key)?.[1] ?? key) % SLOTS;

// Written with 14 binary digits, each number below 16,384 falls in a different slot.
const binary = (n: number): string => n.toString(2).padStart(14, '0');
let numberInSlot: Uint16Array | undefined;

/** A hash tag that puts any key in this slot. */
export function tagOf(slot: number): string {
  if (!numberInSlot) {
    numberInSlot = new Uint16Array(SLOTS);
    for (let n = 0; n < SLOTS; n++) numberInSlot[crcOf(binary(n)) % SLOTS] = n;
  }
  return `{${binary(numberInSlot[slot] ?? 0)}}`;
}
