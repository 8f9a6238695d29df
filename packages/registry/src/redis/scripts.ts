// Every script gives an array. A value of the wrong type counts as corrupt.
// They need GET, SET, DEL, INCRBY and PEXPIRE. TIME and PTTL are used only where the user may run them.

const TEXT = `local function text(key)
  local value = redis.pcall('GET', key)
  return type(value) == 'string' and value or ''
end`;

// Asking first keeps refusals out of the ACL log. Before Redis 7 there is no way to ask.
const OPTIONAL = `local function optional(...)
  if not redis.acl_check_cmd then return redis.pcall(...) end
  local known, allowed = pcall(redis.acl_check_cmd, ...)
  return known and allowed and redis.pcall(...)
end`;

/** KEYS: state. ARGV: ttl. Renews the key, and gives a token that stands for its exact bytes, and its value. */
export const READ = `${TEXT}
local value = text(KEYS[1])
if value ~= '' then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
return {redis.sha1hex(value), value}`;

// A full server refuses a script's SET unless the script has written already, which is why DEL comes first.
const MARK_GAP = `if value:sub(1, 5) == '{"v":' then
  redis.call('DEL', KEYS[1])
  redis.call('SET', KEYS[1], '{"gap":true,' .. value:sub(2), 'PX', ARGV[1])
end`;

/** KEYS: state. ARGV: ttl. Tells the state's next reader that a step was missed. */
export const GAP = `${TEXT}
local value = text(KEYS[1])
${MARK_GAP}
return {}`;

/**
 * KEYS: state, receipt. ARGV: ttl, token, next value ('' deletes), and 'gap' to mark one on a conflict.
 * Gives nothing, or on a conflict what READ would give. The receipt lasts well past the time that a sender waits.
 */
export const SWAP = `${TEXT}
if text(KEYS[2]) ~= '' then return {} end
local value = text(KEYS[1])
local token = redis.sha1hex(value)
if token ~= ARGV[2] then
  if ARGV[4] == 'gap' then ${MARK_GAP} end
  return {token, value}
end
if ARGV[3] == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[3], 'PX', ARGV[1]) end
redis.call('SET', KEYS[2], '1', 'PX', 5000)
return {}`;

/** The token of a key that has no value: the SHA-1 of empty text. */
export const NO_VALUE = 'da39a3ee5e6b4b0d3255bfef95601890afd80709';

/**
 * KEYS: total, receipt. ARGV: amount, ttl of a new total, ttl of the receipt, this deposit's number, the number of the
 * sender's oldest unanswered deposit, and perhaps a total to restore if the key has less, with its ttl.
 * A restored total holds no unanswered deposit, so the receipt goes.
 * Gives the total after the deposit, and the time that the key has left or -1.
 * The receipt reads "7 7=100 8=250": deposits before 7 are done with, and 7 and 8 took the total to 100 and 250.
 */
export const ADD = `${TEXT}
${OPTIONAL}
local function answer(total)
  local left = optional('PTTL', KEYS[1])
  return {total, type(left) == 'number' and left or -1}
end
local total = text(KEYS[1])
if #total > 18 or not total:find('^[1-9]%d*$') then total = '0' end
if ARGV[6] and tonumber(total) < tonumber(ARGV[6]) then
  total = ARGV[6]
  redis.call('SET', KEYS[1], total, 'PX', ARGV[7])
  redis.call('DEL', KEYS[2])
end
if ARGV[1] == '0' then return answer(total) end

local receipt = text(KEYS[2])
local oldest = math.max(tonumber(receipt:match('^%d+')) or 0, tonumber(ARGV[5]))
if tonumber(ARGV[4]) < oldest then return answer(total) end
local kept = string.format('%d', oldest)
for number, after in receipt:gmatch(' (%d+)=(%d+)') do
  if number == ARGV[4] then return answer(after) end
  if tonumber(number) >= oldest then kept = kept .. ' ' .. number .. '=' .. after end
end

if total == '0' then redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) else redis.call('INCRBY', KEYS[1], ARGV[1]) end
total = text(KEYS[1])
redis.call('SET', KEYS[2], kept .. ' ' .. ARGV[4] .. '=' .. total, 'PX', ARGV[3])
return answer(total)`;

/** KEYS: probe. Runs each command that writes, so that a read-only or full server does not pass for a working one. */
export const PROBE = `redis.call('SET', KEYS[1], '1', 'PX', 1000)
redis.call('INCRBY', KEYS[1], 1)
redis.call('PEXPIRE', KEYS[1], 1000)
redis.call('DEL', KEYS[1])
return {}`;

/**
 * KEYS: probe. Gives the server's time in whole milliseconds, or nothing if it cannot be told.
 * Without TIME, it searches for the earliest expiry at which a key that was just set still exists.
 */
export const TIME = `${OPTIONAL}
local time = optional('TIME')
if type(time) == 'table' and time[1] then return {time[1] * 1000 + math.floor(time[2] / 1000)} end
local past, future = 0, 2 ^ 43
while future - past > 1 do
  local middle = (past + future) / 2
  if redis.pcall('SET', KEYS[1], '1', 'PXAT', string.format('%.0f', middle)).err then return {} end
  if redis.call('GET', KEYS[1]) then future = middle else past = middle end
end
redis.call('DEL', KEYS[1])
return {future}`;
