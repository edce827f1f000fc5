"""The Lua that makes each write atomic.

A log is a stream whose entry n has the stream id `n-0` and one field: its id, then its data. Once
packed it is a string. KEYS[1] is the log, and KEYS[2] the due times of the logs that share its
hash tag. A Lua error does not undo earlier writes, so each script does all its checks first.
"""

from hashlib import sha1
from typing import NamedTuple

from pegboard.server.store.contract import ID_SIZE


class Script(NamedTuple):
    source: str
    sha: str


def _script(source: str) -> Script:
    return Script(source, sha1(source.encode(), usedforsecurity=False).hexdigest())


_LOG = f"""
local name, length, last_id = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local kind = redis.call('TYPE', KEYS[1]).ok

local function id_of(entry)
  return entry and string.sub(entry[2][2], 1, {ID_SIZE})
end

local function ends_there()
  if kind ~= 'stream' then return kind == 'none' and length == 0 end
  local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
  return last[1] == length .. '-0' and id_of(last) == last_id
end

local function set_due(due)
  if due == '' then return redis.call('ZREM', KEYS[2], name) end
  redis.call('ZADD', KEYS[2], due, name)
end
"""

_APPEND = f"""{_LOG}
local value, due, channel, writer = ARGV[4], ARGV[5], ARGV[6], ARGV[7]
local place = (length + 1) .. '-0'
if not ends_there() then
  -- A client repeats a command whose reply was lost, so this may be its own earlier write.
  local there = kind == 'stream' and redis.call('XRANGE', KEYS[1], place, place)[1]
  return id_of(there) == string.sub(value, 1, {ID_SIZE}) and 1 or 0
end
redis.call('XADD', KEYS[1], place, 'e', value)
set_due(due)
"""

APPEND = _script(f"""{_APPEND}
-- Most appends have no listener but their writer, which says whether to count it as one.
if redis.call('PUBSUB', 'NUMSUB', channel)[2] > tonumber(writer) then
  redis.call('PUBLISH', channel, '')
end
return 1
""")

APPEND_IN_CLUSTER = _script(f"""{_APPEND}
-- A node counts only its own listeners, and after a failover some are on the old primary. So always
-- publish, and sign it, for the writer to pass over.
redis.call('SPUBLISH', channel, writer)
return 1
""")

SET_DUE = _script(f"""{_LOG}
if kind ~= 'stream' or not ends_there() then return 0 end
set_due(ARGV[4])
return 1
""")

PACK = _script(f"""{_LOG}
if kind == 'string' then return 1 end
if not ends_there() then return 0 end
redis.call('SET', KEYS[1], ARGV[4])
set_due('')
return 1
""")

DELETE = _script(f"""{_LOG}
if length >= 0 and not ends_there() then return 0 end
redis.call('DEL', KEYS[1])
set_due('')
return 1
""")

READ = _script("""
if redis.call('TYPE', KEYS[1]).ok == 'string' then return redis.call('GET', KEYS[1]) end
local values = {}
for i, entry in ipairs(redis.call('XRANGE', KEYS[1], (ARGV[1] + 1) .. '-0', '+')) do
  values[i] = entry[2][2]
end
return values
""")

COPY = _script("""
local due = redis.call('ZSCORE', KEYS[2], ARGV[1])
if redis.call('TYPE', KEYS[1]).ok == 'string' then return {redis.call('GET', KEYS[1]), due} end
local values = {}
for i, entry in ipairs(redis.call('XRANGE', KEYS[1], '-', '+')) do values[i] = entry[2][2] end
return {values, due}
""")

PUT = _script(f"""{_LOG}
local due, packed = ARGV[4], ARGV[5]
-- Only a script's first write is refused when Redis is full, and a deletion never is.
redis.call('SET', KEYS[1], packed)
if packed == '' then redis.call('DEL', KEYS[1]) end
for n = 1, #ARGV - 5 do redis.call('XADD', KEYS[1], n .. '-0', 'e', ARGV[n + 5]) end
set_due(due)
""")

CLAIM = _script("""
local names = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 50)
for _, name in ipairs(names) do redis.call('ZADD', KEYS[1], ARGV[2], name) end
return names
""")

BRING_FORWARD = _script("""
local prefix, now = ARGV[1], ARGV[2]
for _, name in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '(' .. now, '+inf')) do
  if string.sub(name, 1, #prefix) == prefix then redis.call('ZADD', KEYS[1], now, name) end
end
""")

INDEX_PUT = _script("""
local member, score, publish, channel = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local changed
if score == '' then
  changed = redis.call('ZREM', KEYS[1], member)
else
  changed = redis.call('ZADD', KEYS[1], 'CH', score, member)
end
if changed > 0 then redis.call(publish, channel, '') end
""")

TOUCH = _script("""
-- The deletion comes first, so that this write is taken even when Redis is full.
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[1], '')
""")

ALL = (
    APPEND,
    APPEND_IN_CLUSTER,
    SET_DUE,
    PACK,
    DELETE,
    READ,
    COPY,
    PUT,
    CLAIM,
    BRING_FORWARD,
    INDEX_PUT,
    TOUCH,
)
