extends RefCounted
## The rules, the state and the unanswered commands of the player's actor, and what they lead to.
##
## Nothing that was predicted earlier is built upon. Each new tick or command has the whole stretch
## played again, so a wrong prediction lasts only until the server's word arrives.

const _Mirror := preload("../mirror/mirror.gd")
const _Outlook := preload("outlook.gd")
const _State := preload("../predictor/state.gd")

const LONGEST_PREDICTION_SECONDS := 2.0
const PREDICTED_COMMANDS := ["input", "use", "stop", "aim", "target", "go_to"]

## These are empty until the server has sent rules of a version that this client understands.
var rules := {}
var state := _State.empty()

var _mirror: _Mirror
## The messages that the mirror has not reached yet.
var _early: Array[Dictionary] = []
## The commands that await their ack, by `seq`. Each has the `tick` that should run its `command`.
var _pending: Dictionary[int, Dictionary] = {}
## The tick that should run the latest press or release. Its outcome is shown at once.
var _last_press := 0
var _outlook: _Outlook


func _init(mirror: _Mirror) -> void:
	_mirror = mirror


## Takes a `prediction` message, which counts once the mirror has reached its tick.
func take(message: Dictionary) -> void:
	_early.append(message)
	if message.tick <= _mirror.tick:
		catch_up()


## Applies the messages that the mirror has reached.
func catch_up() -> void:
	while _early and _early[0].tick <= _mirror.tick:
		var message: Dictionary = _early.pop_front()
		if message.has("rules"):
			rules = message.rules if message.rules.version == _State.RULES_VERSION else {}
			state = _State.empty()
		if rules:
			_State.apply(state, message.state)
	_outlook = null


## Returns by how many ticks the command that the mirror's tick has acknowledged ran late, or 0.
func lateness() -> int:
	return _mirror.tick - _pending[_mirror.ack].tick if _mirror.ack in _pending else 0


## Takes the commands that await their ack. Those that are new should run on the tick [param lands].
func expect(unacked: Array, lands: int) -> void:
	var own := _mirror.own_actor()
	var buttons: Array = _mirror.game.kinds[own.fields.kind].buttons if own else []
	var earlier := _pending
	_pending = {}
	for command: Dictionary in unacked:
		if (
			command.type in PREDICTED_COMMANDS
			and (not command.has("skill") or command.skill in buttons)
		):
			_pending[command.seq] = earlier.get(command.seq, {"command": command, "tick": lands})
			if command.type != "aim" and command.seq not in earlier:
				_last_press = lands
	_outlook = null


## Returns the prediction, which needs rules and an actor. [param closed] is the last tick that a
## command given now can no longer reach.
func outlook(closed: int) -> _Outlook:
	var latest := _mirror.tick + ceili(LONGEST_PREDICTION_SECONDS * rules.tick_rate)
	var horizon := clampi(clampi(_last_press, closed, closed + 1), _mirror.tick, latest)
	if _outlook == null or _outlook.horizon > horizon:
		var commands := {}
		for pending: Dictionary in _pending.values():
			# A command that is overdue can still run on the very next tick.
			commands.get_or_add(maxi(pending.tick, _mirror.tick + 1), []).append(pending.command)
		_outlook = _Outlook.new(_mirror, rules, state, commands)
	_outlook.advance(horizon)
	return _outlook
