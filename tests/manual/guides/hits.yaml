x-cast:
  - &hero {body: {speed: 4}, stats: {hp: 100}}
  - &ana {tick: 0, do: spawn, actor: ana, kind: hero, at: [0, 0]}
  - &bo {tick: 0, do: spawn, actor: bo, kind: hero, at: [2, 0]}
  - &use {tick: 1, do: use, actor: ana}

Hit with a shape:
  game: {actors: {hero: {<<: *hero, skills: [swing]}}}
  ticks: 20
  commands: [*ana, *bo, {<<: *bo, actor: cy, at: [-2, 0]}, {<<: *use, skill: swing}]
  expect: [{tick: 7, actor: bo, value: 90}]
  never: [{value: 80}, {event: hit, actor: cy}]
Choose the victims:
  game: {teams: [red], actors: {hero: {<<: *hero, team: red, skills: [prayer]}}}
  ticks: 2
  commands:
    - *ana
    - *bo
    - {tick: 0, do: set_stats, actor: ana, stats: {hp: 50}}
    - {tick: 0, do: set_stats, actor: bo, stats: {hp: 10}}
    - {<<: *use, skill: prayer}
  expect: [{tick: 1, actor: bo, value: 30}]
  never: [{event: hit, actor: ana}]
Aim a skill:
  game: {actors: {hero: {<<: *hero, skills: [roll, meteor]}}}
  ticks: 5
  commands:
    - *ana
    - *bo
    - {<<: *use, skill: meteor, at: [2, 0]}
    - {tick: 2, do: input, actor: ana, input: up, value: 1}
    - {<<: *use, tick: 2, skill: roll}
  expect: [{actor: bo, value: 60}, {actor: ana, vx: 0, vy: 15}]
Limit the range:
  game: {actors: {hero: {<<: *hero, skills: [beam]}}}
  ticks: 22
  commands:
    - *ana
    - *bo
    - {<<: *use, skill: beam, target: bo}
    - {tick: 20, do: place, actor: bo, at: [6, 0]}
    - {<<: *use, tick: 21, skill: beam, target: bo}
  expect: [{tick: 16, value: 95}, {tick: 20, reason: broken}, {tick: 21, reason: range}]
Launch a projectile:
  game: {actors: {hero: {<<: *hero, skills: [shoot]}}}
  ticks: 20
  commands: [*ana, {<<: *bo, at: [8, 0]}, {<<: *bo, actor: cy, at: [8, 1.5]}, {<<: *use, skill: shoot}]
  expect: [{actor: bo, value: 85}, {actor: cy, value: 95}]
Leave an area on the ground:
  game: {actors: {hero: {<<: *hero, skills: [ignite]}}}
  ticks: 150
  commands: [*ana, *bo, {<<: *use, skill: ignite, at: [3, 0]}]
  expect: [{tick: 31, actor: bo, value: 95}, {tick: 61, value: 90}, {tick: 91, value: 85}]
  never: [{value: 80}]

Let stats set the size:
  game: {actors: {hero: {body: {}, stats: {hp: 100, area: 3, rank: 2}, skills: [cleave, snipe]}}}
  ticks: 20
  commands:
    - {tick: 0, do: spawn, actor: ana, kind: hero, at: [0, 0]}
    - {tick: 0, do: spawn, actor: ben, kind: hero, at: [0, 6]}
    - {tick: 0, do: spawn, actor: cy, kind: hero, at: [14, 0]}
    - {tick: 1, do: use, actor: ana, skill: cleave}
    - {tick: 2, do: use, actor: ana, skill: snipe, target: cy}
  expect:
    - {tick: 1, event: stat, actor: ben, stat: hp, value: 90}
    - {tick: 16, event: stat, actor: cy, stat: hp, value: 90}
Chain a hit:
  game: {actors: {hero: {<<: *hero, skills: [lightning]}}}
  ticks: 2
  commands: [*ana, *bo, {<<: *bo, actor: cy, at: [2, 3]}, {<<: *bo, actor: di, at: [2, 6]}, {<<: *use, skill: lightning}]
  expect: [{event: chain, actor: bo, target: cy}, {actor: bo, value: 70}, {actor: cy, value: 80}, {actor: di, value: 90}]
Fire a fan:
  game: {actors: {hero: {<<: *hero, skills: [volley]}}}
  ticks: 2
  commands: [*ana, {<<: *use, skill: volley}]
  expect: [{event: object, facing: 330}, {event: object, facing: 0}, {event: object, facing: 30}]
Bounce off walls:
  game: {space: {bounds: [[-2, -2], [2, 2]]}, actors: {hero: *hero}}
  ticks: 30
  commands: [*ana, {tick: 1, do: apply, actor: ana, effects: [{launch: disc}]}]
  expect: [{change: changed, facing: 180}, {change: changed, facing: 0}, {tick: 16, change: ended}]
Reflect a projectile:
  game:
    actors: {hero: {<<: *hero, skills: [deflect]}}
    projectiles: {arrow: {speed: 20, range: 10, effects: [{stat: hp, add: -10}]}}
  ticks: 15
  commands: [*ana, {<<: *bo, facing: 180}, {<<: *use, skill: deflect}, {tick: 1, do: apply, actor: bo, effects: [{launch: arrow}]}]
  expect: [{event: hit, actor: ana, outcome: cancelled}, {event: hit, actor: bo, source: ana}, {actor: bo, value: 90}]
Place a pickup:
  game: {actors: {hero: *hero}}
  ticks: 310
  commands: [{<<: *ana, at: [3, 0]}, {tick: 5, do: set_stats, actor: ana, stats: {hp: 50}}]
  expect: [{tick: 5, change: ended}, {actor: ana, value: 75}, {tick: 305, change: made}, {actor: ana, value: 100}]
Drop loot:
  game: {actors: {hero: {body: {}, stats: {gold: 0}}, rat: *hero}}
  ticks: 5
  commands: [*ana, {<<: *bo, kind: rat, at: [1, 0]}, {tick: 1, do: set_stats, actor: bo, stats: {hp: 0}}]
  expect: [{name: coin, change: made, x: 1}, {actor: ana, stat: gold, value: 1}]
