extends "../story.gd"
## Presets, an agent's own values, and edits.


func test_a_preset_changes_a_living_agent() -> void:
	start()
	var monster: Puppet = enemy()
	player(8.5)
	monster.entity.presets = ["cautious"]
	tick()
	same(plan_of(monster), "idle")
	monster.entity.presets = []
	tick()
	same(plan_of(monster), "walk")


func test_own_values_beat_presets_and_edits_beat_both() -> void:
	start()
	var monster: Puppet = enemy()
	monster.entity.presets = ["", "cautious"]
	monster.entity.values = {"plan.hit_boost": 0.5}
	tick(1)
	same(setting(monster, "plan.chase_zero_m"), 8.0)
	same(setting(monster, "plan.hit_boost"), 0.5)
	same(host.edit({"set": {"of": monster, "values": {"plan.hit_boost": 0.75}}}), true)
	same(setting(monster, "plan.hit_boost"), 0.75)
	same(host.edit({"set": {"of": monster, "values": {"plan.hit_bost": 1}}}), false)
	expect_complaint(["edit", "hit_boost"])


func test_a_game_can_list_them() -> void:
	start()
	check("dungeon" in host.get_minds(), "the minds are listed")
	check("close to home" in host.get_presets("dungeon").cautious, "a preset says what it is about")
