# The lich fires a ring of orbs, and a warrior's shield sends the one that reaches it back.
x-without: {statuses.shielded.reactions: null}
game: ../game.yaml
ticks: 90
commands:
  - {tick: 0, do: join, actor: ana, at: [29.5, 25]}
  - {tick: 1, do: spawn, actor: lich, kind: lich, at: throne}
  - {tick: 1, do: remove_skill, actor: lich, skill: grasp}
  - {tick: 50, do: use, actor: ana, skill: raise_shield}
expect:
  - {event: object, name: orb, change: made, facing: 330}
  - {event: hit, actor: ana, outcome: cancelled}
  - {event: effect, actor: lich, source: ana, amount: -14}
never:
  - {event: effect, actor: ana}
