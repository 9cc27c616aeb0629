# The game of the vectors' `content` match. It has free data, text in an event, and shapes that expressions size.
format: 2
name: content
actors:
  mage:
    data: {model: models/mage.glb, scale: 1.5, tints: [red, blue]}
    body: {}
    stats: {power: 2}
    actions: {cast: {}}
    skills: [nova]
    activators: {keys: {nova: cast}}
skills:
  nova:
    data: {sound: boom}
    windup: 0.2
    hit: {cone: {radius: power * 2, angle: 90}}
    on_active: [{area: embers}, {status: lit}, {emit: said, text: {line: "Brûle !"}, data: {power: power}}]
statuses:
  lit: {for: 1, data: {glow: true}}
pickups:
  gem: {if: power > 9}
areas:
  embers: {circle: power + 1, for: 1}
