extends RefCounted
## Tells game code what the player's own actor does, as soon as that is predicted and only once.
##
## The same phase is predicted again after every tick, and the server then reports it too. So each
## event that has been announced stays on a list until the server's own arrives. An event that
## matches one on the list is not announced again. One that is on the list and is no longer
## predicted was wrong.

## The server has reported, as the object [param uid], a projectile that was predicted.
signal launch_confirmed(id: int, launch: Dictionary, uid: int)

const _Fields := preload("../mirror/fields.gd")
const _Outlook := preload("outlook.gd")

const HEARD_FIELDS := {
	"phase": ["tick", "skill", "state", "phase"],
	"clip_event": ["tick", "controller", "layer", "clip", "name", "value"],
}

## Each has its `event`, the event's `identity`, an `id`, and the `tick` that is now predicted.
var _awaited: Array[Dictionary] = []
var _last_id := 0
## The outlook that was last reviewed, and its horizon then.
var _reviewed := []


## Returns the projectiles that have been predicted and that the server has not reported, by id.
func launches() -> Dictionary[int, Dictionary]:
	var found: Dictionary[int, Dictionary] = {}
	for awaited in _awaited:
		if awaited.event.event == "launch":
			found[awaited.id] = awaited.event
	return found


## Takes one of the server's events about the player's actor, and returns what to announce.
func confirm(event: Dictionary) -> Array[Dictionary]:
	var identity := _identity(event)
	var index := _awaited.find_custom(
		func(other: Dictionary) -> bool: return other.identity == identity
	)
	if index < 0:
		return _heard(event, false)
	var awaited: Dictionary = _awaited.pop_at(index)
	if event.event == "object":
		launch_confirmed.emit(awaited.id, awaited.event, event.uid)
	var by: int = event.tick - awaited.event.tick
	if by == 0:
		return _of_run("run_confirmed", awaited, {"tick": event.tick})
	return _of_run("run_retimed", awaited, {"tick": event.tick, "by": by})


## Compares the list with the latest prediction, which may be null, and returns what to announce.
func review(outlook: _Outlook) -> Array[Dictionary]:
	var news: Array[Dictionary] = []
	var current := [outlook, outlook.horizon] if outlook else []
	if current == _reviewed and (outlook or _awaited.is_empty()):
		return news
	_reviewed = current
	if outlook and not _are_on_time(outlook):
		outlook.look_ahead()
	var unmatched := _awaited.duplicate()
	for event: Dictionary in outlook.events if outlook else []:
		var identity := _identity(event)
		var leeway: float = _Outlook.RETIMING_SECONDS * outlook.rules.tick_rate
		var index := unmatched.find_custom(
			func(other: Dictionary) -> bool:
				return other.identity == identity and absi(other.tick - event.tick) <= leeway
		)
		if index >= 0:
			unmatched.pop_at(index).tick = event.tick
		elif identity and event.tick <= outlook.horizon:
			_last_id += 1
			_awaited.append(
				{"event": event, "identity": identity, "id": _last_id, "tick": event.tick}
			)
			news += _of_run("run_predicted", _awaited[-1], {}) + _heard(event, true)
	var rejections: Array[Dictionary] = []
	for wrong: Dictionary in unmatched:
		_awaited.erase(wrong)
		rejections += _of_run("run_rejected", wrong, {})
	return rejections + news


## Returns whether each awaited event is still predicted for its tick, within the horizon.
func _are_on_time(outlook: _Outlook) -> bool:
	var expected := outlook.events.map(
		func(event: Dictionary) -> Array: return [event.tick, _identity(event)]
	)
	for awaited in _awaited:
		var index := expected.find([awaited.tick, awaited.identity])
		if index < 0:
			return false
		expected.remove_at(index)
	return true


## Returns what two events have in common if they are the same thing. It is empty for an event that
## is not announced.
static func _identity(event: Dictionary) -> Array:
	if event.event == "phase":
		return [event.skill, event.state, event.phase]
	if event.event == "clip_event":
		return [event.controller, event.layer, event.clip, event.name]
	var is_launch: bool = (
		event.event == "launch" or (event.event == "object" and event.change == "made")
	)
	return [event.name] if is_launch else []


## Returns the event by which game code hears of a phase or a clip event, whoever knew of it first.
static func _heard(event: Dictionary, is_predicted: bool) -> Array[Dictionary]:
	if event.event not in HEARD_FIELDS:
		return []
	var fields := _Fields.picked(event, HEARD_FIELDS[event.event])
	return [fields.merged({"event": "own_" + event.event, "predicted": is_predicted})]


## Returns the news about a predicted run, if the awaited event is the start of one.
static func _of_run(name: String, awaited: Dictionary, more: Dictionary) -> Array[Dictionary]:
	if awaited.event.get("phase") != "requested":
		return []
	var fields := _Fields.picked(awaited.event, ["tick", "skill", "state"])
	return [fields.merged({"event": name, "run": awaited.id}).merged(more, true)]
