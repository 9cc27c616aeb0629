# A player picks the warden and gets ready. Bots then fill both teams.
x-without: {room.phases.select.choose: [ranger]}
game: ../game.yaml
ticks: 20
commands:
  - {tick: 0, do: join, actor: ana}
  - {tick: 5, do: choose, actor: ana, kind: warden}
  - {tick: 10, do: ready, actor: ana}
expect:
  - {tick: 5, event: spawn, actor: ana, kind: warden}
  - {tick: 10, event: room_phase, phase: setup}
  - {tick: 10, event: spawn, team: blue}
never:
  - {tick: 0, event: spawn, team: blue}
