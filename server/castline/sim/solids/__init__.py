"""Solid bodies, which block and push each other. `solids.py` explains how a tick moves them."""
