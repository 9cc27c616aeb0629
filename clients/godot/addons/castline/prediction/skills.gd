extends RefCounted
## Looks things up in the game's description of its skills.


## Returns the description of one state of a skill, or an empty dictionary if there is none.
static func state_info(game: Dictionary, skill: String, state: Variant) -> Dictionary:
	for info: Dictionary in game.skills.get(skill, {}).get("states", []):
		if info.id == state:
			return info
	return {}


## Returns the actions that trigger an actor's skill, whether bound to the skill or to its slot.
static func actions_for(game: Dictionary, actor: Dictionary, skill: String) -> Array:
	var kind: Dictionary = game.kinds[actor.kind]
	var slot: int = actor.skills.keys().find(skill)
	var actions: Array = [kind["keys"][skill]] if skill in kind["keys"] else []
	return actions + kind.slots.slice(slot, slot + 1) if slot >= 0 else actions


## Returns the skills of an actor that an input triggers.
static func triggered_by(game: Dictionary, actor: Dictionary, input: String) -> Array[String]:
	var actions: Dictionary = game.kinds[actor.kind].actions
	var skills: Array[String] = []
	for skill: String in actor.skills:
		for action: String in actions_for(game, actor, skill):
			if input in actions[action].inputs and skill not in skills:
				skills.append(skill)
	return skills


## Returns the id of the state that using a skill would start. The id is empty if the skill is
## running or blocked, or needs a channel that a running skill or a [param guessed] windup has
## taken.
static func ready_state(
	game: Dictionary, actor: Dictionary, skill: String, guessed: Array
) -> String:
	var current: Dictionary = actor.skills.get(skill, {})
	var state := state_info(game, skill, current.get("state"))
	if state.is_empty() or current.phase != "idle" or current.get("blockers"):
		return ""
	var taken := []
	for windup: Dictionary in guessed:
		if windup.skill == skill:
			return ""
		taken += state_info(game, windup.skill, windup.state).occupies
	for channel: String in state.occupies:
		if actor.channels.get(channel) or channel in taken:
			return ""
	return state.id
