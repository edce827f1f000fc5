"""Limits that keep one caller from slowing the server for everybody else.

`rates.py` says how much a caller may ask for. `fair_queue.py` spreads an address's calls out in
time, by the CPU time that `meter.py` finds them to use. Only the transport calls these modules.
"""
