# A fountain heals only a hero who is hurt, and fills again after 20 seconds.
x-without: {pickups.fountain.respawn: null}
game: ../game.yaml
ticks: 615
commands:
  - {tick: 0, do: join, actor: ana, at: [25.5, 11.5]}
  - {tick: 10, do: set_stats, actor: ana, stats: {hp: 10}}
expect:
  - {tick: 10, actor: ana, stat: hp, value: 60}
  - {tick: 610, event: object, name: fountain, change: made}
  - {tick: 611, actor: ana, stat: hp, value: 110}
never:
  - {tick: 1, event: object, change: ended}
