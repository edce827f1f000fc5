"""What each request adds to a tournament's log.

A command takes the tournament as it stands, and returns an entry for the log. It returns None if
the request changes nothing, and raises a `Refusal` if the request is not allowed.
"""
