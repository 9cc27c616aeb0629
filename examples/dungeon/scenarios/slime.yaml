# The map's pools of slime halve a hero's speed for as long as the hero wades in one.
x-without: {space.zones.slime.on_enter: null}
game: ../game.yaml
ticks: 60
commands:
  - {tick: 0, do: join, actor: ana, at: [42, 1.5]}
  - {tick: 1, do: input, actor: ana, input: up, value: 1}
expect:
  - {event: motion, actor: ana, vy: 2.25}
  - {event: status, status: slimed, change: ended}
  - {event: motion, actor: ana, vy: 4.5}
never:
  - {event: motion, actor: ana, vy: 1.125}
