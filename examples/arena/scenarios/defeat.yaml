# A hero who never fights back loses to the first goblin.
game: ../game.yaml
ticks: 900
commands:
  - {tick: 0, do: join, actor: ana}
expect:
  - {tick: 60, event: spawn, kind: goblin}
  - {event: result, outcome: defeat, variables: {wave: 1, score: 0}}
never:
  - {event: warning}
  - {event: respawn}
