import { agent, shop } from '../openai-agents.js';
import { runScripted } from './scripted-model.mjs';

await runScripted(agent);
await shop.close();
