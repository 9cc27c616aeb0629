# A dead monster may drop loot, which a hero takes by walking over it. With this seed, the ghoul drops gold.
x-without: {pickups.gold.effects: null}
game: ../game.yaml
seed: 3
ticks: 40
commands:
  - {tick: 0, do: join, actor: ana, at: [2, 4]}
  - {tick: 1, do: spawn, actor: ghoul, kind: ghoul, at: [6, 4]}
  - {tick: 1, do: set_stats, actor: ghoul, stats: {hp: 0}}
  - {tick: 2, do: input, actor: ana, input: right, value: 1}
expect:
  - {event: object, name: gold, change: made, x: 6, y: 4}
  - {event: object, name: gold, change: ended}
  - {actor: ana, stat: gold, value: 10}
never:
  - {actor: ana, stat: gold, value: 20}
