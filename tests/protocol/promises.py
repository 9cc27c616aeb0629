"""What the protocol promises, written out by hand so that the tests do not take it from the schema that they check.

A new event or code is added here as well as to the schema. Changing an entry that is already here would leak a secret
to other players, or break the journals and clients that exist.
"""

HEARD_BY_ALL = {
    *("spawn", "despawn", "respawn", "death", "revive", "action", "target", "skill", "phase", "channel", "stat"),
    *("clip", "mix", "clip_event", "controller", "motion", "hit", "effect", "status", "object", "chain"),
    *("cue", "variable", "result", "rename", "room_phase", "seat", "wall"),
}
HEARD_BY_OWNER = {"request", "cooldown", "cooldown_kept", "combo", "blockers", "charges"}
HEARD_BY_CHOSEN = {"custom"}
HEARD_BY_NO_CLIENT = {"join", "leave", "drop", "resume", "ask", "answer", "notice", "script", "warning", "error"}
# For the rest of the tick on which an actor changes kind, clients hear only these events of it.
HEARD_AFTER_A_CHANGE_OF_KIND = {"spawn", "despawn", "hit", "effect", "death", "revive", "respawn", "custom"}

# Other players are shown only these fields of a skill, and its `state` too while the skill runs.
PUBLIC_SKILL_FIELDS = ("phase", "started", "ends", "target")

# Each packed code, with its event and the items that follow the actor's number. Items may only be added at the end.
_MOTION = "x*100000 y*100000 vx*1000 vy*1000 facing*100"
CODES = {
    0: "spawn: map",
    1: "despawn: by_sight",
    2: "action: actions[action] bits(triggered,pressed,released,valid)",
    3: "channel: channels[channel] states[holder]",
    4: "stat: stats[stat] value max",
    5: "target: #target",
    6: "clip: layers[controller,layer] clips[actionclip]"
    " blends[transition,transition_source,transition_duration,playback_time] playback_speed",
    7: "cooldown: skills[skill] until(ends)",
    8: "combo: states[skill,state] until(ends)",
    9: f"motion: {_MOTION} placed",
    10: "phase_requested: states[skill,state] #target",
    11: "phase_windup: states[skill,state] #target until(ends)",
    12: "phase_active: states[skill,state] #target until(ends)",
    13: "phase_recovery: states[skill,state] #target until(ends)",
    14: "phase_idle: states[skill,state] #target until(ends)",
    15: "phase_interrupted: states[skill,state] #target reason",
    16: "hit: #source skills[skill] outcome(landed,cancelled)",
    17: "effect: #source skills[skill] statuses[status] stats[stat] amount absorbed tags[tags]",
    18: "status: change(applied,changed,ended,resisted) uid statuses[status] #source"
    " stacks strength shield since(started) until(ends)",
    19: f"object: change(made,changed,ended) uid objects[name] teams[team] {_MOTION} since(started) until(ends)",
    20: "blockers: skills[skill] blockers",
    21: "request: skills[skill] outcome waiting reason cause",
}
