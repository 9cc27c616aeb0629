extends CastlineBody2D
## One projectile, area or pickup, drawn as a disc.

const COLOURS := {
	"firebolt": Color.ORANGE,
	"orb": Color.MAGENTA,
	"grave": Color(0.6, 0.0, 0.6, 0.3),
	"gold": Color.GOLD,
	"potion": Color.RED,
	"rune": Color.CYAN,
	"fountain": Color.DODGER_BLUE,
}
const SMALLEST_PIXELS := 4.0


func _draw() -> void:
	var what: String = room.object(object_uid).get("name", "")
	var info: Dictionary = room.game.objects.get(what, {})
	var radius: float = info.get("radius", info.get("length", 0.0)) * pixels_per_unit
	draw_circle(Vector2.ZERO, maxf(radius, SMALLEST_PIXELS), COLOURS.get(what, Color.WHITE))
