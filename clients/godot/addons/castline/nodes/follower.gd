extends RefCounted
## What the 2D and the 3D body share.

## A mouse that has moved less than this, in the room's units, sends no new aim.
const AIM_STEP := 0.05

var _aimed_at := Vector2.INF
var _aimed_tick := -1
var _aimed_match := ""


## Returns the pose of the object [param uid], or of the actor if [param uid] is 0.
static func pose(room: CastlineRoom, actor: String, uid: int) -> Dictionary:
	if room == null:
		return {}
	return room.object(uid) if uid != 0 else room.pose(actor)


static func is_player(room: CastlineRoom, actor: String, uid: int) -> bool:
	return uid == 0 and room.is_online and actor in ["", room.actor]


## Aims at a point if that has moved, at most once a tick. A new match has forgotten the aim.
func aim(room: CastlineRoom, point: Vector2) -> void:
	var has_changed := point.distance_to(_aimed_at) > AIM_STEP or room.match_id != _aimed_match
	if has_changed and point.is_finite() and room.tick != _aimed_tick:
		_aimed_at = point
		_aimed_tick = room.tick
		_aimed_match = room.match_id
		room.aim({"at": point})
