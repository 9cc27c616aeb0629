x-cast:
  - &game {actors: {hero: {controllers: {body: human}}}}
  - &ana {tick: 0, do: spawn, actor: ana, kind: hero}
  - &set {do: set_stats, actor: ana}
  - &slash {tick: 1, do: use, actor: ana, skill: slash}

Switch between clips:
  ticks: 21
  commands: [*ana, {<<: *set, tick: 1, stats: {pace: 1}}, {<<: *set, tick: 20, stats: {pace: 0}}]
  expect: [{tick: 0, actionclip: idle}, {tick: 1, actionclip: walk, transition_duration: 0.2}, {tick: 20, actionclip: idle}]
Play a clip from a skill:
  game:
    actors: {hero: {controllers: {body: human}, skills: [slash]}}
    controllers: {human: {layers: [{name: base, clips: {idle: {length: 1}, swing: {length: 0.6}}}]}}
  ticks: 20
  commands: [*ana, *slash]
  expect: [{tick: 1, actionclip: swing}, {tick: 19, actionclip: idle, transition_duration: 0.1}]
Triggers:
  game: *game
  ticks: 21
  commands: [*ana, {<<: *set, tick: 1, stats: {hurt: 1}}, {<<: *set, tick: 5, stats: {hurt: 1}}]
  expect: [{tick: 1, actionclip: flinch}, {tick: 5, actionclip: flinch}, {tick: 20, actionclip: idle}]
Speeds and weights:
  game: *game
  ticks: 2
  commands: [*ana, {<<: *set, tick: 1, stats: {haste: 2, aiming: 3}}]
  expect: [{event: mix, layer: base, playback_speed: 2}, {event: mix, layer: arms, weight: 1}]
Blend trees:
  game: *game
  ticks: 2
  commands: [*ana, {<<: *set, tick: 1, stats: {pace: 0.25}}]
  expect: [{event: mix, weights: {walk: 0.75, run: 0.25}}]
Clip events:
  game: *game
  ticks: 40
  commands: [*ana]
  expect: [{tick: 9, name: footstep, value: left}, {tick: 39, name: footstep}]
Timing a skill from its clip:
  game: {actors: {hero: {controllers: {body: human}, skills: [slash]}}}
  ticks: 32
  commands: [*ana, *slash]
  expect: [{tick: 13, phase: active}, {tick: 31, phase: idle}]
Masks and additive layers:
  game: {actors: {hero: {controllers: {body: soldier}}}}
  ticks: 1
  commands: [*ana]
  expect: [{event: clip, layer: torso, actionclip: aim}, {event: clip, layer: breath, actionclip: breathe}]
