"""Castline against Colyseus, on the same load in the same run: `python -m bench`."""
