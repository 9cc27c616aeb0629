"""The rules. `Room.step(commands)` gives events, with no I/O, no clock and no unseeded randomness."""
