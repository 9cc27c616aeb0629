extends RefCounted
## The predictor's state is a dictionary of parts, which the server's messages keep up to date. The
## manual's page on the predictor explains each part.

## The version of the rules that this predictor understands.
const RULES_VERSION := 1
const PARTS := (
	"stats regens lapses inputs actions runs requests "
	+ "combos blockers cooldowns spent beats layers"
)


static func empty() -> Dictionary:
	var actor := {"statuses": [], "target": null, "aim_at": null, "aim_angle": null, "shove": null}
	var state := {"actor": actor.merged({"walk": null})}
	for part in PARTS.split(" "):
		state[part] = {}
	return state


## Applies the entries that have changed. An entry that has gone is null.
static func apply(state: Dictionary, changes: Dictionary) -> void:
	for part: String in changes:
		var entries: Dictionary = state.get(part, {})
		for key: String in changes[part]:
			if changes[part][key] == null and part != "actor":
				entries.erase(key)
			else:
				entries[key] = changes[part][key]
