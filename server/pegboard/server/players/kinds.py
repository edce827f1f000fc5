"""The logs and indexes that players keep in the store."""

from pegboard.server.store.kinds import Kind

PLAYER = Kind("player")
NAME = Kind("name")
# These three are named by the hash of a secret.
TOKEN = Kind("token", id_is_secret=True)
SIGN_IN_CODE = Kind("sign-in", id_is_secret=True)
DEVICE_CODE = Kind("device", id_is_secret=True)

PLAYERS = "players"
"""The index of every account, by when it was made."""
NAMES = "names"
"""The index that is searched. Each member is a player's id, a space and their name's key."""
TOKENS_OF = Kind("tokens")
"""The index of the hashes of a player's tokens."""
SIGN_OUT = Kind("sign-out")
"""An index that stays empty. Changing it wakes every server that has a stream of the player's."""
