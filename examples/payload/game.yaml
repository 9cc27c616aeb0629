# A team objective game with no Python. The attackers take a point, and then walk a cart to the depot. The teams swap
# sides at half time, and the team that got further wins. Bots take the empty seats.
format: 2
name: payload
channels: [hands]
tags: [weapon]

bindings:
  fire: [Mouse0]
  special: [KeyE, Mouse2]
  dash: [ShiftLeft]

space:
  bounds: [[-24, -12], [24, 12]]
  walls:
    # The two bases. The attackers' base stays shut while the defenders take their places.
    - {line: [[-19, 12], [-19, 2]], radius: 0.2}
    - {line: [[-19, -12], [-19, -2]], radius: 0.2}
    - {line: [[-19, -2], [-19, 2]], radius: 0.2, while: room.is(setup), name: base door}
    - {line: [[19, 12], [19, 2]], radius: 0.2}
    - {line: [[19, -12], [19, -2]], radius: 0.2}
    # The town wall has a way round at each end, and a gate that opens for the cart.
    - {box: [[-3, 2], [-1, 8]], filled: true}
    - {box: [[-3, -8], [-1, -2]], filled: true}
    - {box: [[-2.3, -2], [-1.7, 2]], while: not room.reached, name: town gate}
    - {box: [[5, -3], [9, 8]], filled: true}
    - {pillar: [-13, 4], radius: 1}
    - {pillar: [-13, -4], radius: 1}
  zones:
    west base: &base
      box: [[-24, -12], [-19, 12]]
      on_enter: [{status: resting}]
      on_exit: [{cleanse: resting}]
    east base: {<<: *base, box: [[19, -12], [24, 12]]}
    point:
      circle: 3
      at: [-8, 0]
      on_enter: [{status: capturing, if: is(red) == room.red_attacks and not is(cart)}]
      on_exit: [{cleanse: capturing}]
    checkpoint:
      circle: 1.5
      at: [7, -6]
      on_enter: [{to: room, stat: reached, set: 2, if: is(cart)}]
    depot:
      box: [[13, 4], [17, 8]]
      on_enter: [{to: room, stat: reached, set: 3, if: is(cart)}]

teams:
  red:
    size: 3
    spawn_points:
      - {if: room.red_attacks, at: &west [[-22, 0], [-22, 1.3], [-22, -1.3]], facing: 0}
      - {if: not room.red_attacks, at: &east [[22, 0], [22, 1.3], [22, -1.3]], facing: 180}
  blue:
    size: 3
    spawn_points:
      - {if: room.red_attacks, at: *east, facing: 180}
      - {if: not room.red_attacks, at: *west, facing: 0}

room:
  seats: 6
  bots: fill
  rematch: true
  variables:
    red: 0
    blue: 0
    red_attacks: 1
    capture: {min: 0, max: 100}
    # How far the attackers have got in this half: 1 is the point, 2 the checkpoint and 3 the depot.
    reached: 0
  phases:
    select:
      choose: [ranger, warden, medic]
      until: room.ready
      frozen: true
      bots: none
    setup:
      on_start:
        - {stat: capture, set: 0}
        - {stat: reached, set: 0}
        - {clear: [projectiles, areas, walls, cart]}
        - {to: players, respawn: true}
      for: 6
    assault:
      for: 45
      until: room.capture == 100
      next: [{to: escort, if: room.capture == 100}, break]
    escort:
      on_start: [{stat: reached, set: 1}]
      spawns: [{kind: cart, actor: cart, at: [-8, 0]}]
      for: 60
      until: room.reached == 3
    break:
      on_start:
        - {stat: red, add: room.reached, if: room.red_attacks}
        - {stat: blue, add: room.reached, if: not room.red_attacks}
      for: 3
      frozen: true
      on_end: [{stat: red_attacks, set: not room.red_attacks}]
      next: [{to: setup, if: not room.red_attacks}, finish]
    finish: {for: 0, outcome: draw}
  ends_when:
    - {when: room.is(finish) and room.red > room.blue, outcome: red wins}
    - {when: room.is(finish) and room.blue > room.red, outcome: blue wins}

actors:
  ranger: &hero
    body: {radius: 0.45, speed: 5.5, solid: true}
    stats: &stats
      hp: {start: 160, min: 0, max: 160, announce: true}
      stunned: 0
      damage: {start: 0, keep: true}
    interrupt_stats: [stunned]
    dies_when: hp <= 0
    respawn: {when: dead, after: 6}
    reactions:
      - {damages: hp, if: target.enemy, effects: [{stat: damage, add: self.amount}]}
    actions: {fire: {}, special: {}, dash: {}}
    skills: [rifle, barricade, dash]
    activators: {slots: [fire, special, dash], buttons: [rifle, barricade, dash]}
    controllers: {body: hero}
    ai:
      - &escort {approach: 1, target: cart}
      - &to_the_point {go_to: [-8, 0]}
      - {skill: rifle, target: enemy, within: 11, when: &exposed target.hp and target.line_of_sight, hold: 0.3}
      - {skill: barricade, target: enemy, within: 7, when: hp < 80 and target.hp, every: 1, weight: 9}

  warden:
    <<: *hero
    body: {radius: 0.6, speed: 4.5, solid: true, mass: 3}
    stats: {<<: *stats, hp: {start: 280, min: 0, max: 280, announce: true}}
    skills: [hammer, hook, dash]
    activators: {slots: [fire, special, dash], buttons: [hammer, hook, dash]}
    ai:
      - {approach: 1, target: enemy, within: 4, when: *exposed}
      - *escort
      - *to_the_point
      - {skill: hammer, target: enemy, within: 2, when: *exposed}
      - {skill: hook, target: enemy, within: 10, when: *exposed, every: 1}

  medic:
    <<: *hero
    skills: [darts, mist, dash]
    activators: {slots: [fire, special, dash], buttons: [darts, mist, dash]}
    ai:
      - *escort
      - *to_the_point
      - {skill: darts, target: enemy, within: 11, when: *exposed}
      - {skill: mist, target: ally, within: 8, when: target.hp < 100, weight: 9}

  # Each attacker nearby adds to the cart's speed, and any defender nearby stops it.
  cart:
    body:
      radius: 0.9
      speed: >-
        0.6 * count(players, source.distance < 2.5 and not dead and is(red) == room.red_attacks)
        * (not count(players, source.distance < 2.5 and not dead and is(red) != room.red_attacks))
      solid: true
      mass: 1000000
    immune: [weapon]
    ai:
      - {patrol: [[2, 0], [2, -6], [12, -6], [12, 6], [15, 6]], pathfinding: false, every: 0.2}

skills:
  rifle:
    name: Rifle
    icon: ◎
    occupies: [hands]
    auto_repeat: true
    rate: 5
    hit: {ray: 14, turn: 6 * (random() - 0.5), tags: weapon, effects: [{stat: hp, add: -12}]}

  barricade:
    name: Barricade
    icon: ▮
    description: A wall for four seconds. It stops both teams, and the cart.
    occupies: [hands]
    cooldown: 12
    aim: point
    range: 4
    windup: 0.2
    on_active: [{wall: {length: 4, radius: 0.25, name: barricade}, for: 4}]
    animation: &special {layer: base, clip: special, fade: 0.05}

  hammer:
    name: Hammer
    icon: ⚒
    occupies: [hands]
    auto_repeat: true
    windup: 0.25
    recovery: 0.4
    hit: {cone: {radius: 2.4, angle: 120}, tags: weapon, effects: [{stat: hp, add: -45}]}
    animation: &attack {layer: base, clip: attack, fade: 0.05}

  hook:
    name: Hook
    icon: ⚓
    description: Drags the first enemy that it meets to you, stunned.
    occupies: [hands]
    cooldown: 7
    windup: 0.3
    recovery: 0.3
    on_active: [{launch: hook}]
    animation: *special

  darts:
    name: Darts
    icon: ➶
    occupies: [hands]
    auto_repeat: true
    recovery: 0.4
    on_active: [{launch: dart}]
    animation: *attack

  mist:
    name: Mist
    icon: ✚
    description: Heals your team where it falls.
    occupies: [hands]
    cooldown: 10
    aim: point
    range: 8
    windup: 0.2
    on_active: [{area: mist}]
    animation: *special

  dash:
    name: Dash
    icon: »
    cooldown: 5
    aim: movement
    active: 0.2
    on_active: [{dash: 4, for: 0.2}]

projectiles:
  hook:
    speed: 25
    range: 11
    radius: 0.3
    tags: weapon
    effects: [{stat: hp, add: -20}, {pull: 11, for: 0.4}, {stat: stunned, add: 1, for: 0.8}]
  dart: {speed: 22, range: 14, radius: 0.15, tags: weapon, effects: [{stat: hp, add: -18}]}

areas:
  mist: {circle: 3, for: 4, every: 0.5, hits: allies, effects: [{stat: hp, add: 12}]}

statuses:
  capturing:
    name: Capturing
    icon: ⚑
    description: Each attacker on the point adds to the capture, unless a defender is on it too.
    every: 0.25
    on_pulse:
      - to: room
        stat: capture
        add: 2
        if: room.is(assault) and not count(players, in(point) and not dead and source.enemy)
  resting:
    name: Resting
    icon: ⌂
    every: 0.5
    on_pulse: [{stat: hp, add: 25}]

controllers:
  hero:
    layers:
      - name: base
        clips:
          idle: {length: 2, loop: true}
          run: {length: 0.6, loop: true}
          attack: {length: 0.4}
          special: {length: 0.3}
          die: {length: 0.8}
        transitions:
          - {from: any, to: die, when: dead, duration: 0.1}
          - {from: idle, to: run, when: self.moving, duration: 0.1, interruptible: true}
          - {from: run, to: idle, when: not self.moving, duration: 0.1, interruptible: true}
