x-cast:
  - &ana {tick: 0, do: spawn, actor: ana, kind: hero, at: [0, 0]}
  - &bo {tick: 0, do: spawn, actor: bo, kind: hero, at: [6, -3]}
  - &walk {tick: 0, do: input, actor: ana, input: right, value: 1}
  - &use {do: use, actor: ana}
  - &hero {body: {speed: 6}}
  - &guard {body: {}, stats: {hp: 1}, dies_when: hp <= 0}

Make a door:
  game: {actors: {hero: *hero, guard: *guard}}
  ticks: 90
  commands:
    - *ana
    - *walk
    - {tick: 0, do: spawn, actor: gus, kind: guard}
    - {tick: 20, do: set_variables, variables: {opened: 1}}
    - {tick: 60, do: set_stats, actor: gus, stats: {hp: 0}}
  expect:
    - {actor: ana, x: 2.5, vx: 0}
    - {tick: 20, event: wall, name: gate, change: down}
    - {actor: ana, x: 7.5, vx: 0}
    - {tick: 60, actor: ana, vx: 6}
Put up a wall with a skill:
  game: {actors: {hero: {body: {}, skills: [rampart, barricade]}}}
  ticks: 160
  commands: [*ana, {<<: *use, tick: 1, skill: rampart, at: [5, 0]}, {<<: *use, tick: 2, skill: barricade}]
  expect:
    - {tick: 1, change: up, name: ice, segments: [[5, -2, 5, 2, 0.25]]}
    - {tick: 2, change: up, segments: [[0.51, -1.5, 0.51, 1.5, 0]]}
    - {tick: 62, event: wall, change: down}
    - {tick: 151, change: down, name: ice}
Let walls block sight:
  game: {actors: {hero: *hero}}
  ticks: 2
  commands:
    - *ana
    - *bo
    - {tick: 0, do: look, actor: bo, as: ana}
    - {tick: 1, do: place, actor: bo, at: [6, 3]}
    - {tick: 1, do: look, actor: bo, as: ana}
  expect: [{tick: 0, error: unknown_actor}, {tick: 1, event: state}]
Test whether a body is in a zone:
  game: {teams: [red, blue], actors: {hero: {<<: *guard, skills: [pray, snipe]}}}
  ticks: 6
  commands:
    - {<<: *ana, team: red}
    - {<<: *bo, team: blue, at: [5, 5]}
    - {<<: *use, tick: 1, skill: pray}
    - {<<: *use, tick: 1, skill: snipe, target: bo}
    - {tick: 2, do: place, actor: bo, at: [10, 1]}
    - {tick: 2, do: place, actor: ana, at: [7, 0]}
    - {<<: *use, tick: 3, skill: pray}
    - {tick: 5, do: set_stats, actor: bo, stats: {hp: 0}}
  expect:
    - {tick: 1, skill: pray, reason: requires}
    - {tick: 1, skill: snipe, reason: requires}
    - {tick: 3, skill: pray, phase: active}
    - {tick: 5, outcome: red wins}
Give effects on entering and leaving:
  game: {actors: {hero: {body: {speed: 3}, stats: {hp: 100}}}}
  ticks: 45
  commands: [*ana, *walk]
  expect: [{tick: 19, status: burning, change: applied}, {tick: 34, stat: hp, value: 90}, {tick: 40, status: burning, change: ended}]
Spawn in a zone:
  game:
    actors: {guard: *guard}
    room: {ends_when: [{when: "count(guard, in(camp)) == 5", outcome: camped}]}
  ticks: 1
  expect: [{outcome: camped}]
