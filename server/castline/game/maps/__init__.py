"""Reads a map that was made with the Tiled editor, and adds its walls, zones and points to a game."""
