import * as sdk from '../../telemetry/sdk/index.js';
import type * as node from '../load-sdk.js';

/** A Worker is one bundle, so there is nothing to load later. */
export const loadSdk: typeof node.loadSdk = () => sdk;
