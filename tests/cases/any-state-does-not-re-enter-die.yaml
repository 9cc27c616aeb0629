# While `dead` holds, the any-state transition leaves `die` playing to its end, and keeps `dazed` from taking over.
game: ../../examples/duel.yaml
ticks: 100
commands:
  - {tick: 0, do: spawn, actor: ana, kind: knight}
  - {tick: 5, do: set_stats, actor: ana, stats: {hp: 0}}
  - {tick: 10, do: apply, actor: ana, effects: [{stat: stunned, add: 1, for: 1}]}
  - {tick: 20, do: look, actor: ana}
  - {tick: 80, do: look, actor: ana}
expect:
  - {tick: 5, event: clip, actionclip: die, previous: idle, transition: "any->die", transition_source: any}
  - {tick: 20, event: state, controllers: {body: {layers: [{actionclip: die, playback_time: 0.5, blend: 1}, {}]}}}
  - {tick: 80, event: state, controllers: {body: {layers: [{actionclip: die, playback_time: 1}, {}]}}}
  - {tick: 95, event: clip, actionclip: idle, transition: "die->idle"}
never:
  - {event: clip, actionclip: die, previous: die}
  - {event: clip, actionclip: dazed}
