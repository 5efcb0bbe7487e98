extends "../story.gd"
## Saving and loading in mid-Act.


func test_a_restored_game_goes_the_same_way() -> void:
	start()
	var monster: Puppet = enemy()
	var hero: Puppet = player(5.0)
	tick()
	host.send_event("hit", {"target": monster, "source": hero, "amount": 5})
	var saved: PackedByteArray = host.snapshot()
	var before: String = host.get_checksum()
	var endings: Array[String] = []
	for way: String in ["restore", "roll_back"]:
		hero.position.x = METRE
		tick()
		monster.swing.done()
		tick()
		endings.append(host.get_checksum())
		same(host.call(way, saved), true)
		same(host.get_checksum(), before)
	same(endings[1], endings[0])
	check(endings[0] != before, "the game had moved on")


func test_a_rewind_resumes_the_walk() -> void:
	start()
	host.request("keep_ticks", 20)
	enemy()
	player(5.0)
	tick()
	var before: String = host.get_checksum()
	tick(3)
	var under_way: Array = host.request("rewind", 10).operates
	same(host.get_checksum(), before)
	started.clear()
	tick(1)
	check(under_way.size() > 0, "it was walking")
	same(started.size(), under_way.size())


func test_a_fresh_scene_takes_up_a_walk() -> void:
	start()
	spawn("enemy", "dungeon", 0.0, 1)
	spawn("player", "", 5.0, 2)
	tick()
	var op: int = host.get_body(1).walk.op
	var saved: PackedByteArray = host.snapshot()
	for child: Node in get_children():
		child.free()

	start()
	var monster: Puppet = spawn("enemy", "dungeon", 0.0, 1)
	var hero: Puppet = spawn("player", "", 5.0, 2)
	same(host.restore(saved), true)
	tick()
	same([monster.walk.op, monster.walk.resumed, monster.walk.running], [op, true, true])
	same(monster.walk.get_target(), hero)


func test_damaged_bytes_change_nothing() -> void:
	start()
	enemy()
	tick()
	var saved: PackedByteArray = host.snapshot()
	var before: String = host.get_checksum()
	for damaged: PackedByteArray in [PackedByteArray(), saved.slice(0, -40), saved.slice(1)]:
		same(host.restore(damaged), false)
		expect_complaint(["restore", "not a whole snapshot"])
	same(host.get_checksum(), before)
	same(started[0].running, true)


func test_a_reset_starts_again_with_the_same_nodes() -> void:
	start()
	var monster: Puppet = enemy()
	player(5.0)
	tick()
	var first: String = host.get_checksum()
	host.reset(host.seed)
	same(monster.walk.running, false)
	tick()
	same(host.get_checksum(), first)
