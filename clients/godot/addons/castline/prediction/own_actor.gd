extends RefCounted
## Shows the clips and projectiles of the player's actor as predicted, and tells game code of them.

const _Announcements := preload("announcements.gd")
const _Clock := preload("clock.gd")
const _LocalPlayer := preload("local_player.gd")
const _Mirror := preload("../mirror/mirror.gd")
const _Outlook := preload("outlook.gd")
const _OwnLayer := preload("own_layer.gd")
const _OwnProjectiles := preload("own_projectiles.gd")

var projectiles: _OwnProjectiles

var _player: _LocalPlayer
var _clock: _Clock
var _seconds: Callable
var _mirror: _Mirror
var _announcements := _Announcements.new()
var _layers: Dictionary[String, _OwnLayer] = {}


func _init(player: _LocalPlayer, clock: _Clock, seconds: Callable) -> void:
	_player = player
	_clock = clock
	_seconds = seconds
	restart(_Mirror.new())


## Starts afresh from the state that a welcome has brought.
func restart(mirror: _Mirror) -> void:
	_mirror = mirror
	_layers.clear()
	projectiles = _OwnProjectiles.new(mirror, _clock, _announcements)


## Takes the events of a tick that has just been applied, and returns what game code should hear.
func confirm(events: Array[Dictionary]) -> Array[Dictionary]:
	var announced: Array[Dictionary] = []
	for event in events:
		if event.get("source" if event.event == "object" else "actor") == _mirror.own:
			announced += _announcements.confirm(event)
	return announced


## Returns what game code should hear of the latest prediction.
func news() -> Array[Dictionary]:
	var outlook := _player.outlook()
	if outlook == null:
		_layers.clear()
	else:
		# Following the clips here too means that they do not depend on how often they are asked
		# for.
		for rule: Dictionary in outlook.rules.layers:
			_show(rule, outlook)
	return _announcements.review(outlook)


## Returns what each layer of a controller is playing, as predicted where that is possible.
func clips(controller: String) -> Array[Dictionary]:
	var playing := _mirror.own_actor().controllers[controller].playing(_clock.now())
	var outlook := _player.outlook()
	for rule: Dictionary in outlook.rules.layers if outlook else []:
		for index in playing.size():
			if rule.controller == controller and rule.name == playing[index].layer:
				var clip := _show(rule, outlook)
				if clip:
					playing[index] = clip.merged({"weight": playing[index].weight}, true)
	return playing


func _show(rule: Dictionary, outlook: _Outlook) -> Dictionary:
	var key := "%s/%s" % [rule.controller, rule.name]
	var controller := _mirror.own_actor().controller_at(rule.controller, INF)
	var infos := controller.layers() if controller else []
	var index := infos.find_custom(func(info: Dictionary) -> bool: return info.name == rule.name)
	var state: Dictionary = _player.forecast.state.layers.get(key, {})
	if index < 0 or state.is_empty():
		return {}
	# A layer outlasts a change to the other rules.
	if key not in _layers or _layers[key].rule != rule:
		_layers[key] = _OwnLayer.new(rule, infos[index], _mirror.game.tick_rate)
	_layers[key].rule = rule
	var confirmed := {"clip": state.clip, "tick": state.entered, "controller": controller}
	return _layers[key].update(confirmed, _mirror.tick, outlook, _clock.arrival(), _seconds.call())
