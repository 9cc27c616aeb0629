# The attackers' door holds them in until the setup is over.
x-without: {space.walls.2.while: false}
game: ../game.yaml
ticks: 200
commands:
  - {tick: 0, do: join, actor: ana, team: red}
  - {tick: 0, do: join, actor: bo, team: blue}
  - {tick: 0, do: join, actor: cy, team: red}
  - {tick: 0, do: join, actor: di, team: blue}
  - {tick: 0, do: join, actor: ed, team: red}
  - {tick: 0, do: join, actor: flo, team: blue}
  - {tick: 1, do: set_phase, phase: setup}
  - {tick: 2, do: place, actor: ana, at: [-22, 0]}
  - {tick: 2, do: input, actor: ana, input: right, value: 1}
expect:
  - {tick: 1, event: wall, name: base door, change: up}
  - {event: motion, actor: ana, vx: 0, x: -19.65}
  - {tick: 181, event: wall, name: base door, change: down}
  - {tick: 182, event: motion, actor: ana, vx: 5.5}
never:
  - {event: wall, name: town gate, change: down}
