extends RefCounted
## Finds the room for a node that has not been given one.


## Returns [param given] if it is still a room. Otherwise returns the closest room that is an
## ancestor of [param node] or the child of an ancestor, as an autoload is, or null.
static func of(node: Node, given: Variant) -> CastlineRoom:
	if is_instance_valid(given):
		return given
	var ancestor := node.get_parent()
	while ancestor != null:
		for candidate: Node in [ancestor] + ancestor.get_children():
			if candidate is CastlineRoom:
				return candidate
		ancestor = ancestor.get_parent()
	return null
