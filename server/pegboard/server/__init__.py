"""The server. Its public surface is the `pegboard-server` command and `pegboard.v1`.

Each folder is a subject, or a way in or out. The modules beside them are of three kinds:

- The program: `main` reads the `flags` into `settings` and a `policy`. `serving` runs the `app`,
  prints the `welcome` with its `addresses`, and waits for `stopping`.
- Work with no caller: `background`, `chores`, `presence` and `retention`.
- What the subjects share: `cache`, `errors`, `ids`, `logs`, `paging` and `server_id`.
"""
