# An attacker takes the point only once the defender has left it. The town gate then opens, and the cart appears.
x-without: {statuses.capturing.on_pulse.0.if: true}
game: ../game.yaml
ticks: 450
commands:
  - {tick: 0, do: join, actor: ana, team: red}
  - {tick: 0, do: join, actor: bo, team: blue}
  - {tick: 0, do: join, actor: cy, team: red}
  - {tick: 0, do: join, actor: di, team: blue}
  - {tick: 0, do: join, actor: ed, team: red}
  - {tick: 0, do: join, actor: flo, team: blue}
  - {tick: 1, do: set_phase, phase: assault}
  - {tick: 2, do: place, actor: ana, at: [-9, 2]}
  - {tick: 2, do: place, actor: bo, at: [-7, -2]}
  - {tick: 60, do: place, actor: bo, at: [-5, -4]}
expect:
  - {tick: 62, event: variable, variable: capture, value: 2}
  - {tick: 430, event: room_phase, phase: escort}
  - {tick: 430, event: spawn, actor: cart}
  - {tick: 430, event: wall, name: town gate, change: down}
never:
  - {tick: 10, event: variable, variable: capture}
