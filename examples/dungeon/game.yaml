# A dungeon crawl for four with no Python: pick a class, clear two rooms, and kill the lich. Bots take the empty seats.
# The walls, doors, zones and points are in level.tmx, which Tiled opens. The monsters' numbers are in monsters.csv.
format: 2
name: dungeon
include:
  - monsters.yaml
  - {actors: monsters.csv, columns: {HP: [stats.hp.start, stats.hp.max]}}
channels: [hands]

bindings:
  attack: [KeyJ, Mouse0]
  special: [KeyK, KeyQ]
  guard: [Space]

tables:
  xp_to_advance: [60, 160, 300, 1000000]

space:
  from: level.tmx
  walls_block_sight: true
  walls:
    - {from: hall_door, while: room.is(lobby)}
    - {from: crypt_door, while: room.cleared < 1}
    - {from: ossuary_door, while: room.cleared < 2}
  zones:
    slime:
      on_enter: [{status: slimed, if: is(heroes)}]
      on_exit: [{cleanse: slimed}]

teams:
  heroes: {at: start, facing: 0}
  monsters: {joinable: false}

room:
  seats: 4
  bots: fill
  rematch: true
  variables: {cleared: 0}
  phases:
    lobby:
      choose: [warrior, mage, warlock]
      until: room.ready
      bots: none
    crypt:
      spawns:
        - {kind: rat, count: 12, at: crypt}
        - {kind: ghoul, count: 4, at: crypt}
      until: &cleared not count(monsters, not dead)
      on_end: &rest
        - {stat: cleared, add: 1}
        - {to: players, stat: hp, set: vigour + 20 * level, revives: true}
    ossuary:
      spawns:
        - {kind: rat, count: 6, at: ossuary}
        - {kind: ghoul, count: 4, at: ossuary}
        - {kind: archer, count: 3, at: ossuary}
      until: *cleared
      on_end: *rest
    throne:
      spawns:
        - {kind: lich, actor: lich, at: throne}
        - {kind: archer, count: 2, at: guards}
      until: count(lich, dead)
      closed: true
      outcome: victory
  ends_when:
    - {when: "room.players and not count(players, not dead)", outcome: defeat}

actors:
  warrior:
    team: heroes
    body: {radius: 0.45, speed: speed, solid: true, passes_allies: true, mass: 3}
    stats:
      hp: {start: max, min: 0, max: vigour + 20 * level, announce: true}
      vigour: 130
      power: 10
      speed: 4.5
      xp: 0
      level: {start: 1, keep: true}
      gold: {start: 0, keep: true}
    dies_when: hp <= 0
    counters:
      - when: xp >= xp_to_advance[level]
        effects: [{stat: level, add: 1}, {stat: power, add: 2}]
    actions: {attack: {}, special: {}, guard: {}}
    skills: [cleave, charge, raise_shield]
    activators: {slots: [attack, special, guard]}
    controllers: {body: figure}
    ai:
      - {approach: 1, target: enemy, every: 0.3}
      - &to_crypt {patrol: crypt_route, when: room.is(crypt)}
      - &to_ossuary {patrol: ossuary_route, when: room.is(ossuary) and room.phase_time > 3}
      - &to_throne {patrol: throne_route, when: room.is(throne) and room.phase_time > 3}
      - {skill: cleave, target: enemy, within: 1.7, every: 0.9}
      - {skill: charge, target: enemy, within: 5, when: target.distance > 2.5 and target.line_of_sight, every: 2}
      - {skill: raise_shield, target: enemy, within: 9, when: target.casting and target.distance > 2, every: 1}

  mage:
    extends: warrior
    body: {mass: 1}
    stats: {vigour: 80}
    skills: [firebolt, chain_lightning, blink]
    ai:
      - &keep_away {retreat: 3.5, target: enemy, within: 1.5, every: 0.6}
      - &close_in {approach: 5, target: enemy, every: 0.6}
      - *to_crypt
      - *to_ossuary
      - *to_throne
      - {skill: firebolt, target: enemy, within: 8, when: target.line_of_sight, every: 1.1}
      - {skill: chain_lightning, target: enemy, within: 7, when: target.line_of_sight, every: 1.5, weight: 5}

  warlock:
    extends: mage
    skills: [bone_shards, raise_skeleton, mend]
    ai:
      - *keep_away
      - *close_in
      - *to_crypt
      - *to_ossuary
      - *to_throne
      - {skill: bone_shards, target: enemy, within: 6, when: target.line_of_sight, every: 1.2}
      - {skill: raise_skeleton, target: enemy, within: 9, every: 2, weight: 5}
      - {skill: mend, target: ally, within: 5, when: target.hp < 60 and not target.is(skeleton), every: 1, weight: 5}

  skeleton:
    body: {radius: 0.35, speed: 4.5, solid: true, passes_allies: true}
    stats: {hp: {start: 40, min: 0, max: 40}, power: 0}
    dies_when: hp <= 0
    despawn: dead
    skills: [bite]
    controllers: {body: figure}
    ai:
      - {approach: 0.7, target: enemy, within: 8}
      - {approach: 2, target: summoner}
      - {skill: bite, target: enemy, within: 1}

skills:
  cleave:
    name: Cleave
    icon: ⚔
    occupies: [hands]
    auto_repeat: true
    windup: 0.2
    recovery: 0.35
    hit: {cone: {radius: 1.9, angle: 140}, effects: [{stat: hp, add: -1.4 * power}]}
    animation: &attack {layer: base, clip: attack, fade: 0.05}

  charge:
    name: Charge
    icon: »
    description: Runs into the first monster in the way, and throws the nearby ones back.
    occupies: [hands]
    cooldown: 5
    active: 0.3
    on_active: [{dash: 5, for: 0.3}]
    on_end: [{hit: {circle: 1.5, effects: [{stat: hp, add: -power}, {push: 1.5}]}}]

  raise_shield:
    name: Shield
    icon: ◈
    description: Sends arrows and orbs back for a second and a half.
    cooldown: 4
    on_active: [{status: shielded}]

  firebolt:
    name: Firebolt
    icon: ✹
    occupies: [hands]
    auto_repeat: true
    windup: 0.2
    recovery: 0.35
    on_active: [{launch: firebolt}]
    animation: *attack

  chain_lightning:
    name: Lightning
    icon: ϟ
    description: Jumps to two more monsters, and to one more for each further level.
    occupies: [hands]
    cooldown: 4
    windup: 0.3
    recovery: 0.3
    hit:
      box: {length: 8, width: 1}
      max_victims: 1
      chain: {jumps: 1 + level, within: 4}
      effects: [{stat: hp, add: -power * (2.5 - 0.3 * self.jumps)}]
    animation: &cast {layer: base, clip: cast, fade: 0.05}

  blink:
    name: Blink
    icon: ✦
    description: Jumps four steps, even through a tomb.
    cooldown: 4
    aim: movement
    on_active: [{blink: 4}]

  bone_shards:
    name: Shards
    icon: ⋔
    description: Three shards in a fan, which bounce off a wall.
    occupies: [hands]
    auto_repeat: true
    windup: 0.25
    recovery: 0.4
    on_active: [{launch: shard, count: 3, spread: 20}]
    animation: *attack

  raise_skeleton:
    name: Raise
    icon: ☠
    description: Raises a skeleton. Each level allows one more.
    occupies: [hands]
    cooldown: 5
    windup: 0.4
    recovery: 0.2
    on_active: [{summon: skeleton, limit: level, effects: [{stat: power, set: source.power / 2}]}]
    animation: *cast

  mend:
    name: Mend
    icon: ✚
    description: Heals the heroes and skeletons nearby.
    cooldown: 8
    on_active: [{hit: {circle: 5, hits: allies, effects: [{stat: hp, add: 2 * power}]}}]

projectiles:
  firebolt: {speed: 14, range: 10, radius: 0.2, effects: [{stat: hp, add: -1.3 * power}]}
  shard: {speed: 12, range: 8, radius: 0.1, bounces: 1, effects: [{stat: hp, add: -0.5 * power}]}

statuses:
  shielded:
    name: Shielded
    for: 1.5
    reactions: [{hit_by: any, reflect: true}]
  slimed:
    name: Slimed
    modifiers: [{stat: speed, multiply: 0.5}]

pickups:
  fountain:
    at: fountain
    respawn: 20
    if: &is_hurt_hero is(heroes) and not is(skeleton) and hp < vigour
    effects: [{stat: hp, add: 50}]
  potion: {if: *is_hurt_hero, effects: [{stat: hp, add: 30}]}
  gold: {if: &is_hero is(heroes) and not is(skeleton), effects: [{stat: gold, add: 10}]}
  rune: {if: *is_hero, effects: [{stat: power, add: 1}]}

controllers:
  figure:
    layers:
      - name: base
        clips:
          idle: {length: 2, loop: true}
          walk: {length: 0.7, loop: true}
          attack: {length: 0.55}
          cast: {length: 0.6}
          die: {length: 1}
        transitions:
          - {from: any, to: die, when: dead, duration: 0.1}
          - {from: die, to: idle, when: not dead, duration: 0.3}
          - {from: idle, to: walk, when: self.moving, duration: 0.1, interruptible: true}
          - {from: walk, to: idle, when: not self.moving, duration: 0.1, interruptible: true}
