"""Finds a game's names, and writes them in each client's language for `castline types`."""
