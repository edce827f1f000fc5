"""Limits that keep one caller from slowing the server for everybody else."""
