import { Runner, Usage } from '@openai/agents';

/** Runs an OpenAI agent on a model that charges each amount in turn, and then stops. */
export function runScripted(agent) {
  const amounts = JSON.parse(process.env.AMOUNTS);
  const next = () =>
    amounts.length > 0
      ? {
          type: 'function_call',
          callId: `call-${amounts.length}`,
          name: 'charge',
          arguments: JSON.stringify({ amount: amounts.shift() }),
        }
      : { type: 'message', role: 'assistant', status: 'completed', content: [{ type: 'output_text', text: 'Done' }] };
  const model = { getResponse: async () => ({ usage: new Usage(), output: [next()] }) };
  return new Runner({ modelProvider: { getModel: () => model }, tracingDisabled: true }).run(agent, 'Pay');
}
