import type * as Prices from '@pydantic/genai-prices' with { 'resolution-mode': 'import' };

export function loadPrices(): typeof Prices;
