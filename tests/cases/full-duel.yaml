# A whole duel: a guard, a dodge, a stun, combos, a death and the return three seconds later.
game: ../../examples/duel.yaml
ticks: 300
commands:
  - {tick: 0, do: spawn, actor: ana, kind: knight}
  - {tick: 0, do: spawn, actor: bo, kind: knight}
  - {tick: 0, do: target, actor: ana, target: bo}
  - {tick: 0, do: target, actor: bo, target: ana}
  # Bo's guard stops the first two slashes, but not the third.
  - {tick: 1, do: input, actor: bo, input: guard, value: 1}
  - {tick: 2, do: input, actor: ana, input: attack, value: 1}
  - {tick: 3, do: input, actor: ana, input: attack, value: 0}
  - {tick: 10, do: use, actor: ana, skill: slash}
  - {tick: 25, do: use, actor: ana, skill: slash}
  - {tick: 45, do: input, actor: bo, input: guard, value: 0}
  # Ana dodges a smash, then lands her own in the windup of his slash.
  - {tick: 50, do: input, actor: bo, input: smash, value: 1}
  - {tick: 60, do: input, actor: ana, input: dash, value: 1}
  - {tick: 70, do: input, actor: ana, input: smash, value: 1}
  - {tick: 82, do: use, actor: bo, skill: slash}
  # Seven slashes in a row. Bo gets one in.
  - {tick: 100, do: use, actor: ana, skill: slash}
  - {tick: 105, do: use, actor: ana, skill: slash}
  - {tick: 116, do: use, actor: bo, skill: slash}
  - {tick: 120, do: use, actor: ana, skill: slash}
  - {tick: 145, do: use, actor: ana, skill: slash}
  - {tick: 160, do: use, actor: ana, skill: slash}
  - {tick: 175, do: use, actor: ana, skill: slash}
  - {tick: 195, do: use, actor: ana, skill: slash}
  - {tick: 220, do: use, actor: bo, skill: dash}
expect:
  - {tick: 44, event: stat, actor: bo, stat: hp, value: 80}
  - {tick: 48, event: clip, actor: bo, layer: arms, actionclip: rest}
  - {tick: 65, event: phase, actor: bo, skill: smash, phase: active}
  - {tick: 85, event: phase, actor: bo, skill: slash, phase: interrupted, reason: stunned}
  - {tick: 85, event: clip, actor: bo, actionclip: dazed, previous: slash1}
  - {tick: 115, event: clip, actor: bo, actionclip: idle, transition: "dazed->idle"}
  - {tick: 122, event: stat, actor: ana, stat: hp, value: 92}
  - {tick: 142, event: stat, actor: bo, stat: hp, value: 44}
  - {tick: 193, event: stat, actor: bo, stat: hp, value: 8}
  - {tick: 208, event: stat, actor: bo, stat: dead, value: 1}
  - {tick: 208, event: clip, actor: bo, actionclip: die}
  - {tick: 220, event: request, actor: bo, skill: dash, outcome: refused, reason: blocked}
  - {tick: 298, event: stat, actor: bo, stat: hp, value: 100}
  - {tick: 298, event: stat, actor: bo, stat: dead, value: 0}
never:
  - {event: stat, actor: ana, stat: stunned}
  - {event: stat, actor: ana, stat: hp, value: 84}
  - {event: request, actor: ana, outcome: refused}
  - {event: error}
