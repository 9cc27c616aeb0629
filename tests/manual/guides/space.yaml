x-cast:
  - &ana {tick: 0, do: spawn, actor: ana, kind: hero, at: [0, 0]}
  - &bo {tick: 0, do: spawn, actor: bo, kind: hero, at: [2, 0]}
  - &walk {tick: 0, do: input, actor: ana, input: right, value: 1}
  - &use {do: use, actor: ana}

Let an actor walk:
  ticks: 2
  commands: [*ana, *walk, {<<: *walk, input: move_x}]
  expect: [{event: motion, vx: 4, vy: 0}]
Build the arena:
  game: {actors: {hero: {body: {speed: 4}}}}
  ticks: 60
  commands: [*ana, *walk, {tick: 59, do: look, actor: ana}]
  expect: [{event: state, body: {x: 2.5}}]
Add teams and spawn points:
  game: {actors: {hero: {body: {}}}}
  ticks: 1
  commands: [{tick: 0, do: join, actor: ana}, {tick: 0, do: join, actor: bo}, {tick: 0, do: join, actor: cy}]
  expect: [{actor: bo, team: blue}, {actor: bo, x: 10, facing: 180}, {actor: cy, team: red}, {x: -10, y: 0}, {x: -10, y: 5}]
Swap sides:
  game: {actors: {hero: {body: {}}}}
  ticks: 2
  commands:
    - {tick: 0, do: join, actor: ana}
    - {tick: 1, do: set_variables, variables: {round: 2}}
    - {tick: 1, do: respawn, actor: ana}
  expect: [{tick: 0, x: -10}, {tick: 1, x: 10, facing: 180}]
Root or slow an actor during a skill:
  game: {actors: {hero: {skills: [stomp, scope]}}}
  ticks: 41
  commands: [*ana, *walk, {<<: *use, tick: 5, skill: stomp}, {<<: *use, tick: 40, skill: scope}]
  expect: [{tick: 5, vx: 0}, {tick: 35, vx: 4}, {tick: 40, vx: 1}]
Dash, push and pull:
  game: {actors: {hero: {body: {}, skills: [leap, shove, hook]}}}
  ticks: 50
  commands:
    - *ana
    - *bo
    - {<<: *use, tick: 1, skill: shove, target: bo}
    - {<<: *use, tick: 11, skill: hook, target: bo}
    - {<<: *use, tick: 31, skill: leap, at: [0, 3]}
  expect: [{actor: bo, x: 6, vx: 0}, {actor: bo, x: 1, vx: 0}, {actor: ana, y: 3, vy: 0}]
Sight:
  ticks: 4
  commands:
    - *ana
    - {<<: *bo, at: [5, 0]}
    - {<<: *bo, actor: cy, at: [9, 0]}
    - {tick: 0, do: look, actor: cy, as: ana}
    - {tick: 1, do: look, actor: bo, as: ana}
    - {tick: 2, do: apply, actor: bo, effects: [{status: cloak}]}
    - {tick: 2, do: look, actor: bo, as: ana}
    - {tick: 3, do: place, actor: bo, at: [2, 0]}
    - {tick: 3, do: look, actor: bo, as: ana}
  expect: [{tick: 0, error: unknown_actor}, {tick: 1, withheld: [mana]}, {tick: 2, error: unknown_actor}, {tick: 3, event: state}]
Blink through a wall:
  game: {space: {walls: [{box: [[1, -5], [3, 5]]}]}, actors: {hero: {body: {}, skills: [blink]}}}
  ticks: 2
  commands: [{tick: 0, do: spawn, actor: ana, kind: hero}, {tick: 1, do: use, actor: ana, skill: blink, at: [5, 0]}]
  expect: [{tick: 1, event: motion, x: 5, placed: true}]
Make bodies solid:
  ticks: 40
  commands:
    - *ana
    - {<<: *bo, kind: ogre, at: [1.5, 0]}
    - *walk
    - {<<: *ana, actor: cy, at: [0, 5]}
    - {<<: *bo, actor: di, kind: statue, at: [3, 5]}
    - {<<: *use, tick: 1, actor: cy, skill: charge}
    - {<<: *use, tick: 20, actor: cy, skill: roll}
  expect: [{actor: bo, vx: 1}, {actor: cy, x: 2, vx: 0}, {actor: cy, x: 8, vx: 0}]
