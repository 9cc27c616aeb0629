Send less often:
  game: {actors: {hero: {actions: {jump: {}}}}}
  ticks: 3
  commands:
    - {tick: 0, do: spawn, actor: ana, kind: hero}
    - {tick: 1, do: input, actor: ana, input: jump, value: 1}
  expect: [{tick: 1, event: action, actor: ana, action: jump}]
