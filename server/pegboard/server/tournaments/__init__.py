"""Tournaments. Each is a log, which `tournament` folds into `rounds`. A `desk` caches one.

- The rules, all pure: `settings`, `scoring`, `standings` and `places`; and for each new round
  `schedule`, `pairing` and `bracket`.
- What a request adds to the log: `entering`, `reporting` and `directing` decide it, with `lookups`.
  The `director` fetches what they need from other logs, through the `registry` for accounts.
- What follows by itself: the `runner` pairs rounds, makes their `fixtures` and runs `follow_ups`.
- What callers see: the `service` answers with `messages`, `notes`, `acts`, `seasons` and `exports`.
"""
