extends RefCounted
## Resolves the numbers in a packed array: actors' numbers, and indexes into the game's tables of
## names. A number that stands for nothing gives null.

## The id of each actor, by its number.
var actors := {}
var tables: Dictionary


func _init(name_tables: Dictionary, numbers: Dictionary) -> void:
	tables = name_tables
	for id: String in numbers:
		actors[numbers[id]] = id


## An unknown position stays a number, which no enumerated field allows, so its event is skipped.
static func member(values: Array, position: Variant) -> Variant:
	return values[position] if _is_index(position, values) else position


func actor(number: Variant) -> Variant:
	return actors.get(number)


func name(table: String, index: Variant) -> Variant:
	var entries: Array = tables.get(table, [])
	return entries[index] if _is_index(index, entries) else null


func names(table: String, indexes: Array) -> Array:
	return indexes.map(func(index: Variant) -> Variant: return name(table, index))


## Returns one column of a row, in a table whose entries are rows.
func cell(table: String, index: Variant, column: int) -> Variant:
	var row: Variant = name(table, index)
	return null if row == null else row[column]


## Returns a whole row as a dictionary, with the given key for each column.
func record(table: String, index: Variant, keys: Array) -> Dictionary:
	var row := {}
	for column in keys.size():
		row[keys[column]] = cell(table, index, column)
	return row


static func _is_index(index: Variant, entries: Array) -> bool:
	return index is int and index >= 0 and index < entries.size()
