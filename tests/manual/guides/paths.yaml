x-cast:
  - &hero {actors: {hero: {body: {}}}}
  - &ana {tick: 0, do: spawn, actor: ana, kind: hero}
  - &rex {tick: 0, do: spawn, actor: rex, at: [0, 0]}

Chase round walls:
  game: {<<: *hero, room: {ends_when: [{when: "count(hound, self.x > 5) == 1", outcome: came}]}}
  ticks: 200
  commands: [{<<: *ana, at: [8, 0]}, {<<: *rex, kind: hound}]
  expect: [{event: result, outcome: came}]
Run away:
  game:
    <<: *hero
    space: {walls: [{line: [[0, 2], [-2, 2], [-2, -2], [0, -2]]}]}
    room: {ends_when: [{when: "count(hare, (self.x - 2) * (self.x - 2) + self.y * self.y > 64) == 1", outcome: fled}]}
  ticks: 200
  commands: [{<<: *ana, at: [2, 0]}, {<<: *rex, kind: hare}]
  expect: [{event: result, outcome: fled}]
Patrol:
  game: *hero
  ticks: 400
  commands: [{<<: *rex, kind: guard}]
  expect: [{tick: 45, vx: 4}, {tick: 102, vx: 0, vy: 0}, {tick: 132, event: motion}]
Give up a chase:
  game: *hero
  ticks: 200
  commands: [{<<: *ana, at: [9, 0]}, {<<: *rex, kind: troll}, {tick: 89, do: place, actor: ana, at: [12, 0]}]
  expect: [{actor: rex, vx: 4}, {tick: 90, actor: rex, vx: -4}, {tick: 90, actor: rex, event: target, target: null}]
Go home:
  game: *hero
  ticks: 200
  commands: [{<<: *ana, at: [5, 0]}, {<<: *rex, kind: wolf}, {tick: 59, do: place, actor: ana, at: [20, 0]}]
  expect: [{actor: rex, vx: 4}, {tick: 60, actor: rex, vx: -4}]
