"""A Redis's keys as plain commands, which `redis-cli --pipe` loads.

An RDB file would not do: no Redis reads one that is newer than itself, and Valkey's have diverged.
"""

import io

import redis


def dump(url):
    with redis.Redis.from_url(url) as connection:
        commands = [words for key in sorted(connection.keys()) for words in _of(connection, key)]
    return b"".join(
        b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(word), word) for word in words)
        for words in commands
    )


def _of(connection, key):
    assert connection.ttl(key) == -1, f"{key} would expire."
    match connection.type(key):
        case b"string":
            yield b"SET", key, connection.get(key)
        case b"zset":
            for member, score in connection.zrange(key, 0, -1, withscores=True):
                yield b"ZADD", key, repr(score).encode(), member
        case b"stream":
            for entry_id, fields in connection.xrange(key):
                yield b"XADD", key, entry_id, *[word for pair in fields.items() for word in pair]
        case kind:
            raise AssertionError(f"{key} is a {kind}, which a dump cannot hold yet.")


def load(dumped, url):
    file = io.BytesIO(dumped)
    with redis.Redis.from_url(url) as connection, connection.pipeline(transaction=False) as batch:
        while count := file.readline()[1:]:
            words = [file.read(int(file.readline()[1:]) + 2)[:-2] for _ in range(int(count))]
            batch.execute_command(words[0].decode(), *words[1:])
        batch.execute()
