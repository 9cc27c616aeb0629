extends Node2D
## Plays the dungeon kit. Start its server with `castline serve examples/dungeon/game.yaml`.
##
## To join another address, give it after `--`, as in `godot --path clients/godot -- ws://…`.

const DEFAULT_URL := "ws://127.0.0.1:8000/v1/rooms/arena/ws"
const FADE_SECONDS := 0.6

@onready var _room: CastlineRoom = $Room
@onready var _spawner: CastlineSpawner = $Spawner
@onready var _camera: Camera2D = $Camera


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	_room.on("effect", _show_number)
	_room.on("chain", _show_lightning)
	_room.join(arguments[-1] if arguments else DEFAULT_URL, {"game": "dungeon"})


func _process(_delta: float) -> void:
	var hero := _spawner.instance_of(_room.actor) as Node2D
	if hero:
		_camera.position = hero.position


func _show_number(event: Dictionary) -> void:
	var figure := _spawner.instance_of(event.actor) as Node2D
	if figure and event.stat == "hp":
		var label := Label.new()
		label.text = "%+d" % event.amount
		label.modulate = Color.LIGHT_GREEN if event.amount > 0 else Color.SALMON
		label.position = figure.position + Vector2(-10, -48)
		_show_briefly(label)


func _show_lightning(event: Dictionary) -> void:
	var from := _spawner.instance_of(event.actor) as Node2D
	var to := _spawner.instance_of(str(event.target)) as Node2D
	if from and to:
		var bolt := Line2D.new()
		bolt.points = [from.position, to.position]
		bolt.width = 3.0
		bolt.default_color = Color.LIGHT_CYAN
		_show_briefly(bolt)


func _show_briefly(item: CanvasItem) -> void:
	add_child(item)
	var tween := item.create_tween()
	tween.tween_property(item, "modulate:a", 0.0, FADE_SECONDS)
	tween.tween_callback(item.queue_free)
