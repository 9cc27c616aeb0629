"""Runs rooms on a clock, and connects them to sockets and REST."""
