extends "../story.gd"
## The demo, from the `.pck` of an export.


func test_the_demo_plays_the_minds_that_were_exported() -> void:
	same(DirAccess.dir_exists_absolute("res://minds"), false)
	var dungeon: Node = preload("res://demo/dungeon.tscn").instantiate()
	add_child(dungeon)
	host = dungeon.host
	listen()
	var monster: Node2D = dungeon.get_node("Enemy1")
	monster.entity.presets = ["ours"]
	await frames(20)
	same(setting(monster, "plan.consider_m"), 7.0)
	same(monster.caption, "stand")


func test_a_pack_can_be_named() -> void:
	start("res://minds.hotwit")
	check(host.get_presets("dungeon").has("ours"), "it has the project's preset")
