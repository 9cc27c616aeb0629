# Every hero gains a dead monster's bounty as experience, and 60 of it makes a level.
x-without: {actors.warrior.counters: null}
game: ../game.yaml
ticks: 5
commands:
  - {tick: 0, do: join, actor: ana}
  - {tick: 0, do: join, actor: bo}
  - {tick: 1, do: set_stats, actor: ana, stats: {xp: 45}}
  - {tick: 1, do: spawn, actor: ghoul, kind: ghoul, at: [20, 7]}
  - {tick: 2, do: set_stats, actor: ghoul, stats: {hp: 0}}
expect:
  - {tick: 2, actor: ana, stat: level, value: 2}
  - {tick: 2, actor: bo, stat: xp, value: 20}
never:
  - {actor: bo, stat: level}
