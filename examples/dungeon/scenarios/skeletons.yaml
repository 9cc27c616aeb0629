# A skeleton fights with half of its warlock's power, and its kill is the warlock's.
x-without: {skills.raise_skeleton.on_active: null}
game: ../game.yaml
ticks: 90
commands:
  - {tick: 0, do: join, actor: ana, at: [2, 4]}
  - {tick: 0, do: choose, actor: ana, kind: warlock}
  - {tick: 1, do: use, actor: ana, skill: raise_skeleton}
  - {tick: 20, do: spawn, actor: ghoul, kind: ghoul, at: [6, 6]}
  - {tick: 20, do: set_stats, actor: ghoul, stats: {hp: 5}}
expect:
  - {event: spawn, kind: skeleton}
  - {event: effect, actor: ghoul, amount: -5, skill: bite}
  - {event: death, actor: ghoul, source: ana}
never:
  - {event: hit, actor: ana}
