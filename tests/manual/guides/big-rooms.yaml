Send only what is near:
  game: {actors: {rat: {ai: [{approach: 1, target: enemy}]}}}
  ticks: 40
  commands:
    - {tick: 0, do: spawn, actor: ana, kind: hero, at: [0, 0]}
    - {tick: 0, do: spawn, actor: far, kind: rat, at: [40, 0]}
  expect: [{event: motion, actor: far, vx: -2}]
