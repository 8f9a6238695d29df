export function loadPrices(): typeof import('@pydantic/genai-prices');
