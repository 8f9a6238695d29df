import { testConcurrentContexts } from './kit/concurrent-contexts.js';
import { useTelemetry } from './kit/telemetry.js';

useTelemetry();
testConcurrentContexts(200);
