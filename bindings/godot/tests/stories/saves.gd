extends "../story.gd"
## A designer saves files while the demo is being played.


func test_a_save_reaches_enemies_in_mid_chase() -> void:
	var dungeon: Node = preload("res://demo/dungeon.tscn").instantiate()
	add_child(dungeon)
	host = dungeon.host
	listen()
	var monster: Node2D = dungeon.get_node("Enemy1")
	dungeon.player.position = monster.position + Vector2.LEFT * 8.0 * METRE
	await frames(20)
	same(plan_of(monster), "walk")

	# Game time stands still while the watcher's thread does its work.
	host.auto_tick = false
	get_tree().paused = true
	var file: String = "res://minds".path_join(PLAN)
	rewrite(file, "attack_range_m = 1.5", "attack_range_m = 1.5 +")
	await until(func() -> bool: return host.tick(0.0) and complaints.size() > 1, "it is refused")
	expect_complaint([PLAN + ":"])
	expect_complaint(["reload refused"])
	same(plan_of(monster), "walk")

	rewrite(file, "attack_range_m = 1.5 +", "attack_range_m = 1.5")
	rewrite(file, "hard_leash_m = 16", "hard_leash_m = 17")
	await until(func() -> bool: return host.tick(0.0) and _leash_m(monster) == 17.0, "it reloads")
	check(PLAN in reloaded, "the file is named")
	same(monster.entity.get_activity().target, dungeon.player.entity.id)
	same(plan_of(monster), "walk")

	rewrite("res://minds/methods/dungeon/operates.lua", 'name = "stand"', 'name = "dance"')
	reloaded.clear()
	await until(func() -> bool: return host.tick(0.0) and not reloaded.is_empty(), "it reloads")
	host.auto_tick = true
	get_tree().paused = false
	dungeon.player.position = Vector2(-540.0, 0.0)
	await frames(600)
	same(monster.caption, "dance")


func _leash_m(monster: Node) -> float:
	return setting(monster, "plan.hard_leash_m")
