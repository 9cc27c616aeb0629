"""Measures how soon a client shows the skills of its own player over a slow link."""
