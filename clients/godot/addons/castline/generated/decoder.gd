# Generated from protocol/schema by `python -m protocol.schema`. Do not edit.
# gdlint: disable=max-line-length,max-returns
extends RefCounted
## Turns each packed array back into the event that JSON carries.

const _Lookup := preload("../wire/lookup.gd")

const SPAWN := 0
const DESPAWN := 1
const ACTION := 2
const PHASE_REQUESTED := 10
const PHASE_WINDUP := 11
const PHASE_ACTIVE := 12
const PHASE_RECOVERY := 13
const PHASE_IDLE := 14
const PHASE_INTERRUPTED := 15
const CHANNEL := 3
const STAT := 4
const TARGET := 5
const CLIP := 6
const REQUEST := 21
const COOLDOWN := 7
const COMBO := 8
const BLOCKERS := 20
const MOTION := 9
const HIT := 16
const EFFECT := 17
const STATUS := 18
const OBJECT := 19

## The values that each enumerated field of an event may have. Null also stands for an absent field.
const CHOICES := {
	"phase": {"phase": ["requested", "windup", "active", "recovery", "idle", "interrupted"]},
	"skill": {"change": ["added", "removing"]},
	"request": {"outcome": ["queued", "buffered", "refused"], "waiting": ["queued", "buffered", null]},
	"hit": {"outcome": ["landed", "cancelled"]},
	"status": {"change": ["applied", "changed", "ended", "resisted"]},
	"object": {"change": ["made", "changed", "ended"]},
	"wall": {"change": ["up", "down"]},
}


## Returns an empty dictionary for a code that this version does not know.
static func decode_array(tick: int, sent: Array, lookup: _Lookup) -> Dictionary:
	# The items that were left off the end of the array are read as null.
	var packed := sent.duplicate()
	packed.resize(13)
	var event := {}
	match packed[0]:
		SPAWN:
			event = {"tick": tick}.merged(packed[2], true)
		DESPAWN:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "despawn"}
			if packed[2] != null:
				event["by_sight"] = packed[2]
		ACTION:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "action"}
			event["action"] = lookup.name("actions", packed[2])
			event["triggered"] = (packed[3] & 1) != 0
			event["pressed"] = (packed[3] & 2) != 0
			event["released"] = (packed[3] & 4) != 0
			event["valid"] = (packed[3] & 8) != 0
		PHASE_REQUESTED:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "phase"}
			event["skill"] = lookup.cell("states", packed[2], 0)
			event["state"] = lookup.cell("states", packed[2], 1)
			event["phase"] = "requested"
			event["target"] = lookup.actor(packed[3])
			event["ends"] = tick
		PHASE_WINDUP:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "phase"}
			event["skill"] = lookup.cell("states", packed[2], 0)
			event["state"] = lookup.cell("states", packed[2], 1)
			event["phase"] = "windup"
			event["target"] = lookup.actor(packed[3])
			event["ends"] = null if packed[4] == null else tick + packed[4]
		PHASE_ACTIVE:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "phase"}
			event["skill"] = lookup.cell("states", packed[2], 0)
			event["state"] = lookup.cell("states", packed[2], 1)
			event["phase"] = "active"
			event["target"] = lookup.actor(packed[3])
			event["ends"] = null if packed[4] == null else tick + packed[4]
		PHASE_RECOVERY:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "phase"}
			event["skill"] = lookup.cell("states", packed[2], 0)
			event["state"] = lookup.cell("states", packed[2], 1)
			event["phase"] = "recovery"
			event["target"] = lookup.actor(packed[3])
			event["ends"] = null if packed[4] == null else tick + packed[4]
		PHASE_IDLE:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "phase"}
			event["skill"] = lookup.cell("states", packed[2], 0)
			event["state"] = lookup.cell("states", packed[2], 1)
			event["phase"] = "idle"
			event["target"] = lookup.actor(packed[3])
			event["ends"] = null if packed[4] == null else tick + packed[4]
		PHASE_INTERRUPTED:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "phase"}
			event["skill"] = lookup.cell("states", packed[2], 0)
			event["state"] = lookup.cell("states", packed[2], 1)
			event["phase"] = "interrupted"
			event["target"] = lookup.actor(packed[3])
			event["ends"] = null
			if packed[4] != null:
				event["reason"] = packed[4]
		CHANNEL:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "channel"}
			event["channel"] = lookup.name("channels", packed[2])
			event["holder"] = null if packed[3] == null else lookup.record("states", packed[3], ["skill", "state"])
		STAT:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "stat"}
			event["stat"] = lookup.name("stats", packed[2])
			event["value"] = packed[3]
			if packed[4] != null:
				event["max"] = packed[4]
		TARGET:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "target"}
			event["target"] = lookup.actor(packed[2])
		CLIP:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "clip"}
			event["controller"] = lookup.cell("layers", packed[2], 0)
			event["layer"] = lookup.cell("layers", packed[2], 1)
			event["actionclip"] = lookup.name("clips", packed[3])
			event["playback_time"] = lookup.cell("blends", packed[4], 3)
			event["transition"] = lookup.cell("blends", packed[4], 0)
			event["transition_source"] = lookup.cell("blends", packed[4], 1)
			event["transition_duration"] = lookup.cell("blends", packed[4], 2)
			event["blend_time"] = 0
			if packed[5] != null:
				event["playback_speed"] = packed[5]
		REQUEST:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "request"}
			event["skill"] = lookup.name("skills", packed[2])
			event["outcome"] = packed[3]
			event["waiting"] = packed[4]
			if packed[5] != null:
				event["reason"] = packed[5]
			if packed[6] != null:
				event["cause"] = packed[6]
		COOLDOWN:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "cooldown"}
			event["skill"] = lookup.name("skills", packed[2])
			event["ends"] = tick + packed[3]
		COMBO:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "combo"}
			event["skill"] = lookup.cell("states", packed[2], 0)
			event["state"] = lookup.cell("states", packed[2], 1)
			event["ends"] = null if packed[3] == null else tick + packed[3]
		BLOCKERS:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "blockers"}
			event["skill"] = lookup.name("skills", packed[2])
			event["blockers"] = packed[3]
		MOTION:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "motion"}
			event["x"] = packed[2] / 100000.0
			event["y"] = packed[3] / 100000.0
			event["vx"] = packed[4] / 1000.0
			event["vy"] = packed[5] / 1000.0
			event["facing"] = packed[6] / 100.0
			if packed[7] != null:
				event["placed"] = packed[7]
		HIT:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "hit"}
			event["source"] = lookup.actor(packed[2])
			event["skill"] = lookup.name("skills", packed[3])
			event["outcome"] = _Lookup.member(["landed", "cancelled"], packed[4])
		EFFECT:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "effect"}
			event["source"] = lookup.actor(packed[2])
			event["skill"] = lookup.name("skills", packed[3])
			event["status"] = lookup.name("statuses", packed[4])
			event["stat"] = lookup.name("stats", packed[5])
			event["amount"] = packed[6]
			event["absorbed"] = packed[7]
			event["tags"] = lookup.names("tags", packed[8])
		STATUS:
			event = {"tick": tick, "actor": lookup.actor(packed[1]), "event": "status"}
			event["change"] = _Lookup.member(["applied", "changed", "ended", "resisted"], packed[2])
			event["uid"] = packed[3]
			event["status"] = lookup.name("statuses", packed[4])
			event["source"] = lookup.actor(packed[5])
			if packed[6] != null:
				event["stacks"] = packed[6]
				event["strength"] = packed[7]
				event["shield"] = packed[8]
				event["started"] = tick - packed[9]
				event["ends"] = null if packed[10] == null else tick + packed[10]
		OBJECT:
			event = {"tick": tick, "actor": null, "event": "object"}
			event["change"] = _Lookup.member(["made", "changed", "ended"], packed[2])
			event["uid"] = packed[3]
			event["name"] = lookup.name("objects", packed[4])
			event["source"] = lookup.actor(packed[1])
			event["team"] = lookup.name("teams", packed[5])
			event["x"] = packed[6] / 100000.0
			event["y"] = packed[7] / 100000.0
			event["vx"] = packed[8] / 1000.0
			event["vy"] = packed[9] / 1000.0
			event["facing"] = packed[10] / 100.0
			event["started"] = tick - packed[11]
			event["ends"] = tick + packed[12]
	return event
