"""Finds a round body's way among walls.

`cells.py` cuts the ground on which the body's centre can stand into convex cells, and `mesh.py` joins the cells up.
`search.py` spreads outwards through them from a goal, and `pathfinder.py` turns the result into points to walk to.

Everything here is built when it is first needed, and then kept. Every answer depends only on the walls, the radius and
the question, and never on what has been kept. So none of this is saved with a room, and rooms can share it.
"""
