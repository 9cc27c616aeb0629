# The cart rolls faster with each attacker beside it, and stops for a defender.
x-without: {actors.cart.body.speed: 1}
game: ../game.yaml
ticks: 80
commands:
  - {tick: 0, do: join, actor: ana, team: red}
  - {tick: 0, do: join, actor: bo, team: blue}
  - {tick: 0, do: join, actor: cy, team: red}
  - {tick: 0, do: join, actor: di, team: blue}
  - {tick: 0, do: join, actor: ed, team: red}
  - {tick: 0, do: join, actor: flo, team: blue}
  - {tick: 1, do: set_phase, phase: escort}
  - {tick: 20, do: place, actor: ana, at: [-7, 2]}
  - {tick: 40, do: place, actor: cy, at: [-7, -2]}
  - {tick: 60, do: place, actor: bo, at: [-8.5, 0]}
expect:
  - {tick: 25, event: motion, actor: cart, vx: 0.6}
  - {tick: 40, event: motion, actor: cart, vx: 1.2}
  - {tick: 60, event: motion, actor: cart, vx: 0}
never:
  - {tick: 7, event: motion, actor: cart}
