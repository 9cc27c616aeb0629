extends RefCounted
## Shows the projectiles that the player is predicted to have launched, and hands each over to the
## server's own.
##
## A predicted projectile is a round trip ahead of the server's, which is drawn in the present of
## the other objects. So the server's is first drawn where the predicted one was, and flies more
## slowly until it is where it really is.

const _Announcements := preload("announcements.gd")
const _Clock := preload("clock.gd")
const _Fields := preload("../mirror/fields.gd")
const _Mirror := preload("../mirror/mirror.gd")
const _Wall := preload("wall.gd")

## The hand-over takes this many times the lead, so the projectile loses a third of its speed.
const HANDOVER_LEADS := 3.0
const SHORTEST_HANDOVER_SECONDS := 0.1

var _mirror: _Mirror
var _clock: _Clock
var _announcements: _Announcements
## By the server's uid: the predicted `launch` and its `id`, and the offset `dx` and `dy` that fades
## over `ticks` from the moment when it `began`.
var _handovers: Dictionary[int, Dictionary] = {}


func _init(mirror: _Mirror, clock: _Clock, announcements: _Announcements) -> void:
	_mirror = mirror
	_clock = clock
	_announcements = announcements
	announcements.launch_confirmed.connect(_hand_over)


## Returns the server's objects, and then the predicted projectiles, whose uids are negative.
func objects() -> Array[Dictionary]:
	var shown: Array[Dictionary] = []
	for uid in _mirror.object_uids():
		shown.append(object(uid))
	var launches := _announcements.launches()
	for id in launches:
		shown.append(_predicted(id, launches[id]))
	return shown


## Returns one of the [method objects], or nothing if it has gone.
func object(uid: int) -> Dictionary:
	if uid < 0:
		var launch: Dictionary = _announcements.launches().get(-uid, {})
		return _predicted(-uid, launch) if launch else {}
	var now := _clock.now()
	var real := _mirror.object(uid, now)
	if real and uid in _handovers:
		var handover := _handovers[uid]
		var left := clampf(1.0 - (now - handover.began) / handover.ticks, 0.0, 1.0)
		_move(real, handover.dx * left, handover.dy * left, handover.launch.through_walls)
		real["replaces"] = -handover.id
	return real


func _hand_over(id: int, launch: Dictionary, uid: int) -> void:
	var now := _clock.now()
	for old: int in _handovers.keys():
		if _mirror.object(old, now).is_empty():
			_handovers.erase(old)
	var real := _mirror.object(uid, now)
	if real:
		var shown := _predicted(id, launch)
		var shortest: float = SHORTEST_HANDOVER_SECONDS * _mirror.game.tick_rate
		var wanted := maxf(HANDOVER_LEADS * (_clock.arrival() - now), shortest)
		_handovers[uid] = {
			"id": id, "launch": launch, "dx": shown.x - real.x, "dy": shown.y - real.y
		}
		_handovers[uid].merge({"began": now, "ticks": maxf(1.0, minf(wanted, real.ends - now))})


func _predicted(id: int, launch: Dictionary) -> Dictionary:
	var own := _mirror.own_actor()
	var ticks := maxf(0.0, minf(_clock.arrival(), launch.ends) - launch.tick)
	var seconds: float = ticks / _mirror.game.tick_rate
	var shown := _Fields.picked(launch, ["name", "x", "y", "vx", "vy", "facing", "ends"])
	shown.merge(
		{"uid": -id, "source": _mirror.own, "team": own.fields.get("team") if own else null}
	)
	shown.merge({"started": launch.tick, "predicted": true})
	_move(shown, launch.vx * seconds, launch.vy * seconds, launch.through_walls)
	return shown


## A projectile that walls stop waits at the wall for the server's word.
func _move(shown: Dictionary, dx: float, dy: float, through_walls: bool) -> void:
	var share := 1.0
	if not through_walls and (dx or dy):
		for wall in _mirror.walls.near(shown.x, shown.y, _Wall.length(dx, dy), _mirror.tick):
			share = minf(share, wall.contact(shown.x, shown.y, dx, dy, 0.0))
	shown.x += dx * share
	shown.y += dy * share
