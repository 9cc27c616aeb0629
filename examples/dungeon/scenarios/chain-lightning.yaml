# At level 1 the lightning jumps twice, and weakens with each jump. The fourth ghoul is spared.
x-without: {skills.chain_lightning.hit.chain: null}
game: ../game.yaml
ticks: 14
commands:
  - {tick: 0, do: join, actor: ana, at: [2, 4]}
  - {tick: 0, do: choose, actor: ana, kind: mage}
  - {tick: 1, do: spawn, actor: one, kind: ghoul, at: [7, 4]}
  - {tick: 1, do: spawn, actor: two, kind: ghoul, at: [8, 6]}
  - {tick: 1, do: spawn, actor: three, kind: ghoul, at: [8, 8]}
  - {tick: 1, do: spawn, actor: four, kind: ghoul, at: [8, 10.4]}
  - {tick: 1, do: use, actor: ana, skill: chain_lightning}
expect:
  - {event: effect, actor: one, amount: -25}
  - {event: effect, actor: two, amount: -22}
  - {event: effect, actor: three, amount: -19, source: ana}
never:
  - {event: hit, actor: four}
