extends CanvasLayer
## The lobby's buttons, the player's numbers and the skill bar.

const HELP := "Walk with W, A, S and D, and aim with the mouse. Skills: click, Q and Space."

@export var room: CastlineRoom

var _notice := "Joining…"

@onready var _status: Label = $Status
@onready var _lobby: HBoxContainer = $Lobby
@onready var _skills: Label = $Skills


func _ready() -> void:
	room.joined.connect(_on_joined)
	room.dropped.connect(func() -> void: _notice = "Reconnecting…")
	room.closed.connect(func(_error: String, message: String) -> void: _notice = message)
	room.on("result", func(result: Dictionary) -> void: _notice = "Last match: " + result.outcome)


func _process(_delta: float) -> void:
	var own := room.predicted_state()
	_lobby.visible = room.is_online and room.phase == "lobby"
	if not room.is_online or own.is_empty():
		_status.text = _notice
		return
	var numbers := [room.phase.capitalize(), own.stats.hp, own.stats.level, own.stats.gold]
	_status.text = "%s    Health %d    Level %d    Gold %d\n" % numbers
	_status.text += _notice if _lobby.visible and _notice.begins_with("Last") else HELP
	_skills.text = "        ".join(own.skills.keys().map(_describe))


func _describe(skill: String) -> String:
	var title: String = room.game.skills[skill].name
	var passed := room.cooldown(skill)
	return title if passed == 1.0 else "%s %d%%" % [title, passed * 100]


func _on_joined() -> void:
	for kind: String in room.game.phases.lobby.choose:
		_add_button(kind.capitalize(), room.choose.bind(kind))
	_add_button("Ready", room.set_ready)


func _add_button(title: String, action: Callable) -> void:
	var button := Button.new()
	button.name = title
	button.text = title
	button.focus_mode = Control.FOCUS_NONE
	button.custom_minimum_size = Vector2(120, 44)
	button.pressed.connect(action)
	_lobby.add_child(button)
