# How the monsters behave. Each row of monsters.csv extends one of these kinds, and gives it numbers.
actors:
  biter:
    team: monsters
    body: {solid: true}
    stats: {hp: {start: 1, min: 0, max: 1}, power: 0, bounty: 0}
    dies_when: hp <= 0
    despawn: {when: dead, after: 1}
    counters:
      - when: dead
        effects:
          - {to: players, stat: xp, add: source.bounty}
          - one_of:
              - {weight: bounty, effects: [{drop: gold}]}
              - {weight: bounty / 3, effects: [{drop: potion}]}
              - {weight: bounty / 4, effects: [{drop: rune}]}
              - {weight: 10}
    skills: [bite]
    controllers: {body: figure}
    ai:
      - {approach: 0.7, target: enemy, within: 10}
      - {go_to: home}  # A monster that has lost the heroes goes back, so that they can find it in its room.
      - {skill: bite, target: enemy, within: 1}

  shooter:
    extends: biter
    skills: [shoot]
    ai:
      - {retreat: 4, target: enemy, within: 2}
      - {approach: 7, target: enemy, within: 12}
      - {go_to: home}
      - {skill: shoot, target: enemy, within: 9, when: target.line_of_sight, every: 1}

  boss:
    extends: biter
    despawn: null
    counters: []
    skills: [orbs, grasp, call_rats]
    ai:
      - {approach: 3, target: enemy, within: 14}
      - {go_to: home}
      - {skill: orbs, target: enemy, within: 12, every: 1}
      - {skill: grasp, target: enemy, every: 1}
      - {skill: call_rats, when: hp < 500, every: 1, weight: 5}

skills:
  bite:
    cooldown: 1
    windup: 0.3
    recovery: 0.25
    hit: {cone: {radius: 1.3, angle: 120}, max_victims: 1, effects: [{stat: hp, add: -power}]}
    animation: {layer: base, clip: attack, fade: 0.05}

  shoot:
    cooldown: 1.8
    windup: 0.5
    on_active: [{launch: arrow}]
    animation: &cast {layer: base, clip: cast, fade: 0.05}

  orbs:
    occupies: [hands]
    cooldown: 4
    windup: 0.7
    on_active: [{launch: orb, count: 12, spread: 360}]
    animation: *cast

  grasp:
    occupies: [hands]
    cooldown: 3
    aim: point
    range: 10
    windup: 0.5
    on_active: [{area: grave}]
    animation: *cast

  call_rats:
    occupies: [hands]
    cooldown: 8
    windup: 0.6
    on_active: [&rat {summon: rat, limit: 6}, *rat, *rat]
    animation: *cast

projectiles:
  arrow: {speed: 11, range: 12, radius: 0.1, effects: [{stat: hp, add: -power}]}
  orb: {speed: 5, range: 16, radius: 0.3, bounces: 1, effects: [{stat: hp, add: -power}]}

areas:
  grave: {circle: 1.8, after: 1.2, effects: [{stat: hp, add: -1.5 * power}]}
