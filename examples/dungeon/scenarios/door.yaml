# The crypt's door holds a hero back until the last monster in the crypt has gone.
x-without: {space.walls.1.while: false}
game: ../game.yaml
ticks: 70
commands:
  - {tick: 0, do: join, actor: ana, at: [27, 7]}
  - {tick: 1, do: ready, actor: ana}
  - {tick: 2, do: apply, actor: ana, effects: [{clear: ghoul}]}
  - {tick: 2, do: input, actor: ana, input: right, value: 1}
  - {tick: 30, do: apply, actor: ana, effects: [{clear: rat}]}
expect:
  - {event: motion, actor: ana, x: 28.05, vx: 0}
  - {tick: 30, event: room_phase, phase: ossuary}
  - {event: wall, name: crypt_door, change: down}
  - {event: motion, actor: ana, vx: 4.5}
never:
  - {event: wall, name: ossuary_door, change: down}
