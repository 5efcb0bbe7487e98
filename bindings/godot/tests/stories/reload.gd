extends "../story.gd"
## `reload`, and mods. These need no watching of files.


func test_an_agent_keeps_its_walk() -> void:
	var minds: String = create_minds()
	start(minds)
	var monster: Puppet = enemy()
	player(5.0)
	tick()
	var walk: HotwitOperate = monster.walk
	rewrite(minds.path_join(PLAN), "hit_boost = 0.25", "hit_boost = 0.5")
	same(host.reload(), true)
	tick()
	same(reloaded, PackedStringArray([PLAN]))
	same(setting(monster, "plan.hit_boost"), 0.5)
	check(walk.running, "its walk goes on")


func test_a_host_that_could_not_start_tries_again() -> void:
	var minds: String = create_minds()
	rewrite(minds.path_join(PLAN), "hit_boost", "hit_bost")
	start(minds)
	var monster: Puppet = enemy()
	expect_complaint([PLAN + ":", "did you mean `hit_boost`"])
	rewrite(minds.path_join(PLAN), "hit_bost", "hit_boost")
	same(host.reload(), true)
	tick()
	same(plan_of(monster), "idle")


func test_a_mod_is_laid_over_the_project() -> void:
	write("user://mod".path_join(PLAN), 'return { extends = "dungeon", consider_m = 12 }')
	start("", {"mods": ["user://mod"]})
	var monster: Puppet = enemy()
	tick(1)
	same(setting(monster, "plan.consider_m"), 12.0)
