# A barricade stops shots and feet for four seconds.
x-without: {skills.barricade.on_active: []}
game: ../game.yaml
ticks: 140
commands:
  - {tick: 0, do: join, actor: ana, team: red}
  - {tick: 0, do: join, actor: bo, team: blue}
  - {tick: 0, do: join, actor: cy, team: red}
  - {tick: 0, do: join, actor: di, team: blue}
  - {tick: 0, do: join, actor: ed, team: red}
  - {tick: 0, do: join, actor: flo, team: blue}
  - {tick: 1, do: set_phase, phase: assault}
  - {tick: 2, do: place, actor: ana, at: [-17, 0]}
  - {tick: 2, do: place, actor: bo, at: [-12, 0]}
  - {tick: 3, do: use, actor: ana, skill: barricade, at: [-15, 0]}
  - {tick: 10, do: input, actor: bo, input: left, value: 1}
  - {tick: 30, do: use, actor: bo, skill: rifle}
  - {tick: 129, do: use, actor: bo, skill: rifle}
expect:
  - {tick: 9, event: wall, name: barricade, change: up, team: red}
  - {event: motion, actor: bo, x: -14.3, vx: 0}
  - {tick: 129, event: wall, name: barricade, change: down}
  - {tick: 129, event: hit, actor: ana}
never:
  - {tick: 30, event: hit}
