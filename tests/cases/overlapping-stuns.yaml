# Each stun counts on its own: the end of the first does not free the actor. A key held throughout then raises the guard.
game: ../../examples/duel.yaml
ticks: 70
commands:
  - {tick: 0, do: spawn, actor: ana, kind: knight}
  - {tick: 1, do: input, actor: ana, input: guard, value: 1}
  - {tick: 5, do: apply, actor: ana, effects: [{stat: stunned, add: 1, for: 1}]}
  - {tick: 20, do: apply, actor: ana, effects: [{stat: stunned, add: 1, for: 1}]}
  - {tick: 40, do: use, actor: ana, skill: dash}
  - {tick: 60, do: input, actor: ana, input: guard, value: 0}
expect:
  - {tick: 5, event: phase, skill: guard, phase: interrupted, reason: stunned}
  - {tick: 20, event: stat, stat: stunned, value: 2}
  - {tick: 35, event: stat, stat: stunned, value: 1}
  - {tick: 40, event: request, skill: dash, outcome: refused, reason: blocked}
  - {tick: 50, event: stat, stat: stunned, value: 0}
  - {tick: 50, event: clip, actionclip: idle, previous: dazed}
  - {tick: 50, event: phase, skill: guard, phase: active}
  - {tick: 63, event: phase, skill: guard, phase: idle}
never:
  - {tick: 20, event: clip}
  - {tick: 35, event: clip}
  - {tick: 35, event: phase}
  - {event: request, skill: guard}
