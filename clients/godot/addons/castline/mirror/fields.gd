extends RefCounted
## Copies fields between events and the state.


## Returns a dictionary of those of the [param keys] that [param source] has.
static func picked(source: Dictionary, keys: Array) -> Dictionary:
	var fields := {}
	for key: String in keys:
		if source.has(key):
			fields[key] = source[key]
	return fields


## Sets an optional field, or removes the field if [param value] is null.
static func put(target: Dictionary, key: String, value: Variant) -> void:
	if value == null:
		target.erase(key)
	else:
		target[key] = value


## Copies a list that is sorted by `uid`, with the item of that `uid` added or replaced. An empty
## [param item] removes it.
static func with_item(items: Array, uid: Variant, item: Dictionary) -> Array:
	var kept := items.filter(func(other: Dictionary) -> bool: return other.uid != uid)
	if item:
		kept.append(item)
		kept.sort_custom(
			func(one: Dictionary, other: Dictionary) -> bool: return one.uid < other.uid
		)
	return kept


## Copies a list of cues with a `cue` event applied. Null `data` removes the cue.
static func with_cue(cues: Array, event: Dictionary) -> Array:
	var cue := {} if event.data == null else picked(event, ["script", "uid", "data"])
	return with_item(cues, event.uid, cue)
