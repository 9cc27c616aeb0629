extends CastlineBody2D
## One hero or monster, coloured by its kind, with a health bar.

const COLOURS := {
	"warrior": Color.STEEL_BLUE,
	"mage": Color.MEDIUM_PURPLE,
	"warlock": Color.SEA_GREEN,
	"skeleton": Color.BEIGE,
	"lich": Color.CRIMSON,
}
## The figure is drawn for a body of this radius.
const DRAWN_RADIUS := 0.45
const BAR := Rect2(-16, -26, 32, 4)

var _health := 1.0


func _ready() -> void:
	super()
	$Figure/Torso.color = COLOURS.get(room.kind(actor), Color.PERU)
	scale = Vector2.ONE * room.game.kinds[room.kind(actor)].body.radius / DRAWN_RADIUS
	room.on("stat", _on_stat)
	room.resumed.connect(_read_health)
	_read_health()


func _process(delta: float) -> void:
	super(delta)
	queue_redraw()


func _draw() -> void:
	# The bar stays level while the body turns.
	draw_set_transform(Vector2.ZERO, -rotation)
	draw_rect(BAR, Color.BLACK)
	var colour := Color.GOLD if actor == room.actor else Color.INDIAN_RED
	draw_rect(Rect2(BAR.position, BAR.size * Vector2(_health, 1)), colour)


func _on_stat(event: Dictionary) -> void:
	if event.actor == actor and event.stat == "hp":
		_read_health()


func _read_health() -> void:
	var state := room.state(actor)
	if state:
		var maxima: Dictionary = state.get("maxima", {}).merged(room.game.kinds[state.kind].maxima)
		_health = float(state.stats.hp) / maxima.hp
