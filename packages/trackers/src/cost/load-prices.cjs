// The price list is slow to load and most servers never need it. Only `require` is both lazy and synchronous.
let prices;
exports.loadPrices = () => (prices ??= require('@pydantic/genai-prices'));
