# The warden's hook drags an enemy in and stuns it.
x-without: {projectiles.hook.effects: [{stat: hp, add: -20}]}
game: ../game.yaml
ticks: 50
commands:
  - {tick: 0, do: join, actor: ana, team: red}
  - {tick: 0, do: join, actor: bo, team: blue}
  - {tick: 0, do: join, actor: cy, team: red}
  - {tick: 0, do: join, actor: di, team: blue}
  - {tick: 0, do: join, actor: ed, team: red}
  - {tick: 0, do: join, actor: flo, team: blue}
  - {tick: 1, do: choose, actor: ana, kind: warden}
  - {tick: 2, do: set_phase, phase: assault}
  - {tick: 3, do: place, actor: ana, at: [-17, 0]}
  - {tick: 3, do: place, actor: bo, at: [-9, 0]}
  - {tick: 4, do: use, actor: ana, skill: hook, at: [-9, 0]}
expect:
  - {event: hit, actor: bo, skill: hook}
  - {event: stat, actor: bo, stat: stunned, value: 1}
  - {event: motion, actor: bo, x: -15.95, vx: 0}
never:
  - {event: hit, actor: ana}
