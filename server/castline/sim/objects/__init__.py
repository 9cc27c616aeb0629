"""Projectiles, areas and pickups, which are in the arena without being actors."""
