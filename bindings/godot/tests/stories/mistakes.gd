extends "../story.gd"
## Each mistake is reported once, with its place, and stops nothing else.


class Clumsy:
	extends Node2D

	func animate() -> void:
		pass


func test_a_missing_project() -> void:
	start("res://nowhere")
	expect_complaint(["Host", "res://nowhere", "no such folder or pack"])
	same(host.is_running(), false)
	same(host.tick(TICK_S), false)
	expect_complaint(["tick", "has not started"])


func test_a_file_that_is_not_a_pack() -> void:
	start("res://project.godot")
	expect_complaint(["res://project.godot", "not a pack"])


func test_a_misspelt_mind() -> void:
	start()
	var problems: Array[Dictionary] = []
	host.problem_reported.connect(func(problem: Dictionary) -> void: problems.append(problem))
	var muddled: Puppet = spawn("enemy", "dungoen", 0.0, 7)
	var sound: Puppet = enemy()
	tick()
	expect_complaint(["Enemy/Entity", "did you mean `dungeon`"])
	same([problems.size(), problems[0].kind, int(problems[0].entity)], [1, "unknown_name", 7])
	same(plan_of(sound), "idle")
	muddled.entity.mind = "dungeon"
	tick()
	same(plan_of(muddled), "idle")


func test_a_misspelt_preset_leaves_the_agent_as_it_was() -> void:
	start()
	var monster: Puppet = enemy()
	player(5.0)
	tick()
	monster.entity.presets = ["cautous"]
	monster.position.x = 4.0 * METRE
	tick()
	expect_complaint(["Enemy/Entity", "did you mean `cautious`"])
	same(plan_of(monster), "attack")


func test_a_property_that_the_body_lacks() -> void:
	start()
	enemy().entity.props = ["helth"]
	tick()
	expect_complaint(["Enemy/Entity", "helth", "no such property"])


func test_a_property_whose_name_godot_has_taken_is_sent_from_another_variable() -> void:
	start()
	var monster: Puppet = enemy()
	monster.entity.props = ["hidden"]
	tick()
	expect_complaint(["Enemy/Entity", "is a signal", "`hidden=my_variable`"])
	monster.entity.props = ["hp = rotation"]
	tick()
	same(monster.entity.get_activity().act, "die")


func test_a_property_of_the_wrong_type() -> void:
	start()
	var monster: Puppet = enemy()
	for wrong: Variant in ["full", NAN, Color.RED]:
		monster.hp = wrong
		tick()
		expect_complaint(["Enemy/Entity", "`hp`"])


func test_two_nodes_with_one_id() -> void:
	start()
	var first: Puppet = spawn("enemy", "dungeon", 0.0, 7)
	var second: Puppet = spawn("enemy", "dungeon", 3.0, 7)
	tick()
	expect_complaint(["Enemy2/Entity", "fixed_id 7"])
	first.free()
	tick()
	same(host.inspect(7).home, second.position)


func test_a_method_that_takes_no_operate() -> void:
	start()
	var body: Clumsy = Clumsy.new()
	var entity: HotwitEntity = HotwitEntity.new()
	entity.kind = "enemy"
	entity.mind = "dungeon"
	body.add_child(entity)
	add_child(body)
	tick(2)
	expect_complaint(["`animate` must take one HotwitOperate"])


func test_bad_arguments() -> void:
	start()
	same(host.tick(NAN), false)
	expect_complaint(["tick", "delta is NaN"])
	same(host.send({"wals": []}), false)
	expect_complaint(["send", "wals"])
	same(host.send_event("hit", {"target": self}), false)
	expect_complaint(["send_event `hit`", "has no HotwitEntity"])
	same(host.inspect(99), {})
	expect_complaint(["inspect", "99"])
	var endless: Array = []
	endless.append(endless)
	same(host.set_global("endless", endless), false)
	expect_complaint(["set_global", "nested"])
	endless.clear()


func test_bad_news_does_not_hold_up_the_rest() -> void:
	start()
	var monster: Puppet = enemy()
	host.set_walls([{"from": Vector2.ZERO, "to": Vector2.ONE, "height_m": -1}])
	tick()
	expect_complaint(["set_walls", "height_m"])
	same(plan_of(monster), "idle")


func test_a_tick_within_a_tick() -> void:
	start()
	host.ticked.connect(func(_tick: int) -> void: host.tick(TICK_S))
	tick(1)
	expect_complaint(["under way already"])
