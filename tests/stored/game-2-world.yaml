format: 2
name: keep
tick_rate: 10
send_rate: 5
space:
  from: game-2-world.tmx
  interest: 30
  walls: [{from: gate, while: not room.opened}]
  zones:
    plate: {on_enter: [{to: room, stat: opened, set: 1}]}
    shrine: {circle: 1, at: [1, 7.5], on_enter: [{stat: visits, add: 1}], on_exit: [{stat: visits, add: 10}]}
room:
  variables: {opened: 0}
actors:
  hero:
    body: {speed: 4, radius: 0.4, solid: true, at: start, always_sent: allies}
    stats: {hp: 50, visits: 0}
    skills: [fence, volley]
    activators: {buttons: [fence, volley]}
  guard:
    body: {speed: 3, radius: 0.4, solid: true, mass: 2}
    stats: {hp: 50}
    ai: [{patrol: [[13, 1], [15, 8]], wait: 0.5, every: 0.2}]
  hound:
    body: {speed: 3, radius: 0.4, solid: true, passes_allies: true}
    ai: [{go_to: [14, 4.5], every: 0.2}]
  dummy:
    body: {radius: 0.4, solid: true}
    stats: {hp: 50}
skills:
  fence: {on_active: [{wall: {length: 1, name: fence}, for: 3}]}
  volley: {predict: false, on_active: [{launch: spark}]}
projectiles:
  spark: {speed: 1, range: 9, bounces: 1, chain: {jumps: 1, within: 2}, effects: [{stat: hp, add: -10 + 5 * self.jumps}]}
pickups:
  herb: {at: [[1, 7.5], [7, 1]], respawn: 3, if: hp < 60, effects: [{stat: hp, add: 20}]}
