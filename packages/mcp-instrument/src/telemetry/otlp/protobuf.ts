// Reads the few small messages that a collector sends. OpenTelemetry's reader knows no gRPC status details.

const [VARINT, FIXED_64, DELIMITED, FIXED_32] = [0, 1, 2, 5];

/** One level of a protobuf message. The constructor throws for bytes that are none. */
export class Message {
  private readonly fields: { number: number; value: number | Uint8Array }[] = [];
  private offset = 0;

  constructor(private readonly bytes: Uint8Array = new Uint8Array()) {
    while (this.offset < bytes.length) {
      const tag = this.varint();
      if (tag < 8) throw new RangeError('No field has the number 0.');
      this.fields.push({ number: Math.floor(tag / 8), value: this.value(tag % 8) });
    }
  }

  /** An integer field, which is 0 if it is absent. */
  integer(number: number): number {
    const value = this.fields.findLast((field) => field.number === number)?.value;
    return typeof value === 'number' ? value : 0;
  }

  /** Each occurrence of a field that holds bytes, text or a message. */
  all(number: number): Uint8Array[] {
    return this.fields.flatMap((field) =>
      field.number === number && typeof field.value !== 'number' ? [field.value] : [],
    );
  }

  /** A nested message, which is empty if it is absent. */
  message(number: number): Message {
    return new Message(this.all(number).at(-1));
  }

  private value(wireType: number): number | Uint8Array {
    if (wireType === VARINT) return this.varint();
    if (wireType === DELIMITED) return this.take(this.varint());
    if (wireType === FIXED_64) return this.take(8);
    if (wireType === FIXED_32) return this.take(4);
    throw new RangeError('Unknown wire type.');
  }

  private varint(): number {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const [byte = 0] = this.take(1);
      value += (byte % 128) * weight;
      if (byte < 128) return value;
    }
  }

  private take(length: number): Uint8Array {
    if (!(this.offset + length <= this.bytes.length)) throw new RangeError('The message is cut short.');
    return this.bytes.subarray(this.offset, (this.offset += length));
  }
}
