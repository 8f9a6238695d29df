// Each script touches one key, so all of them work on a cluster. A value of the wrong type counts as corrupt.

const CURRENT = `local value = redis.pcall('GET', KEYS[1])
if type(value) ~= 'string' then value = '' end
local token = redis.sha1hex(value)`;

/** ARGV: ttl. Renews the key and gives its value, with a token that stands for those exact bytes. */
export const READ = `${CURRENT}
if value ~= '' then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
return {token, value}`;

/** ARGV: token, next value ('' deletes), ttl. Gives 1, or on a conflict what READ would give. */
export const SWAP = `${CURRENT}
if token ~= ARGV[1] then return {token, value} end
if ARGV[2] == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end
return 1`;

/** ARGV: amount, ttl. Gives the total. The key's life starts with its first amount that is not zero. */
export const ADD = `local total = redis.pcall('GET', KEYS[1])
if type(total) ~= 'string' or #total > 18 or not total:find('^[1-9]%d*$') then
  if ARGV[1] ~= '0' then redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) end
  return ARGV[1]
end
if ARGV[1] == '0' then return total end
return redis.call('INCRBY', KEYS[1], ARGV[1])`;
