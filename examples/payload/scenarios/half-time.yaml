# Red scores for how far its cart got. The teams then swap bases, and blue loses by getting less far.
x-without: {teams.red.spawn_points: [{if: true, at: [-22, 0]}]}
game: ../game.yaml
ticks: 200
commands:
  - {tick: 0, do: join, actor: ana, team: red}
  - {tick: 0, do: join, actor: bo, team: blue}
  - {tick: 0, do: join, actor: cy, team: red}
  - {tick: 0, do: join, actor: di, team: blue}
  - {tick: 0, do: join, actor: ed, team: red}
  - {tick: 0, do: join, actor: flo, team: blue}
  - {tick: 1, do: set_phase, phase: escort}
  - {tick: 5, do: place, actor: cart, at: [15, 6]}
  - {tick: 100, do: set_phase, phase: break}
expect:
  - {tick: 5, event: variable, variable: red, value: 3}
  - {tick: 95, event: despawn, actor: cart}
  - {tick: 95, event: motion, actor: ana, x: 22, facing: 180}
  - {tick: 95, event: motion, actor: bo, x: -22, facing: 0}
  - {tick: 190, event: result, outcome: red wins}
never:
  - {event: variable, variable: blue}
