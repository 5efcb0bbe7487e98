@tool
extends "../story.gd"
## Inside Godot's editor.


func test_the_inspector_lists_minds_and_the_presets_of_the_one_chosen() -> void:
	await until(func() -> bool: return not _is_scanning(), "the editor has opened the project")
	var monster: Puppet = enemy()
	check("dungeon" in _choices(monster.entity, "mind"), "the minds are offered")
	check("ours" in _choices(monster.entity, "presets"), "the project's own preset is offered")
	monster.entity.mind = "fishing"
	check("ours" not in _choices(monster.entity, "presets"), "another mind has other presets")


func test_a_host_does_not_run() -> void:
	start("", {"auto_tick": true})
	await frames(2)
	same(host.is_running(), false)


func _is_scanning() -> bool:
	return Engine.get_singleton("EditorInterface").get_resource_filesystem().is_scanning()


func _choices(entity: HotwitEntity, property: String) -> PackedStringArray:
	for each: Dictionary in entity.get_property_list():
		if each.name == property:
			return each.hint_string.get_slice(":", each.hint_string.count(":")).split(",")
	return []
