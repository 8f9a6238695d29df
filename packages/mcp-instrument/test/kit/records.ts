import { processState } from '../../src/process-state.js';

/** Adds a sink to the process for one test. */
export function addSink(sink) {
  processState.sinks.add(sink);
  return sink;
}
afterEach(() => processState.sinks.clear());

/** Gives the list into which all records go from now on. */
export function collectRecords() {
  const records = [];
  addSink({ write: (record) => records.push(record), amend() {} });
  return records;
}
