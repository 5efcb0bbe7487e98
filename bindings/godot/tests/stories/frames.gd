extends "../story.gd"
## What the nodes tell the host.


func test_a_flat_body_is_placed_in_metres() -> void:
	start("", {"pixels_per_metre": 10.0})
	var monster: Puppet = enemy()
	var hero: Puppet = player(0.0)
	hero.position = Vector2(0.0, 60.0)
	tick()
	same(host.inspect(monster.entity.id).memory[0].pos, Vector2(0.0, 60.0))
	same(plan_of(monster), "walk")
	host.pixels_per_metre = 60.0
	tick()
	same(plan_of(monster), "attack")


func test_a_solid_body_gets_solid_positions() -> void:
	start()
	var body: Node3D = Node3D.new()
	var entity: HotwitEntity = HotwitEntity.new()
	entity.kind = "enemy"
	entity.mind = "dungeon"
	body.position = Vector3(1.0, 2.0, 3.0)
	body.add_child(entity)
	add_child(body)
	tick(1)
	same(host.inspect(entity.id).pos, Vector3(1.0, 2.0, 3.0))
	same(host.get_body(entity.id), body)


func test_properties_are_read_by_name_on_every_tick() -> void:
	start()
	var monster: Puppet = enemy()
	tick()
	same(host.inspect(monster.entity.id).alive, true)
	monster.hp = 0
	tick()
	same(monster.entity.get_activity().act, "die")


func test_a_wall_hides_the_player() -> void:
	start()
	var monster: Puppet = enemy()
	player(5.0)
	host.set_walls([{"from": Vector2(64.0, -99.0), "to": Vector2(64.0, 99.0)}])
	tick()
	same(plan_of(monster), "idle")
	host.set_walls([])
	tick()
	same(plan_of(monster), "walk")


func test_an_event_names_nodes() -> void:
	start()
	var monster: Puppet = enemy()
	var hero: Puppet = player(10.5)
	tick()
	same(plan_of(monster), "idle")
	host.send_event("hit", {"target": monster, "source": hero.entity, "amount": 5})
	tick(5)
	same(plan_of(monster), "walk")


func test_a_global_is_checked_against_the_game() -> void:
	start()
	host.set_global("match.time_left_s", 90)
	tick(1)
	same(complaints, [])
	host.set_global("match.time_left_s", "plenty")
	tick(1)
	expect_complaint(["set_global", "match.time_left_s", "the game declares"])


func test_an_entity_sends_other_keys() -> void:
	start()
	var monster: Puppet = enemy()
	player(5.0)
	monster.entity.send({"home": Vector2(32.0, 64.0), "sees": []})
	tick()
	same(host.inspect(monster.entity.id).home, Vector2(32.0, 64.0))
	check(plan_of(monster) != "walk", "it cannot see the player")


func test_a_freed_body_leaves_the_world() -> void:
	start()
	var monster: Puppet = enemy()
	var id: int = monster.entity.id
	tick()
	monster.free()
	tick(1)
	same(host.get_activity(id), {})
	same(host.get_entity(id), null)
	same(started[0].running, false)


func test_a_body_that_changes_parent_keeps_its_mind() -> void:
	start()
	var monster: Puppet = enemy()
	player(5.0)
	tick()
	var walk: HotwitOperate = monster.walk
	monster.reparent(host)
	tick()
	check(walk.running, "its walk goes on")


func test_entities_may_come_before_their_host() -> void:
	var monster: Puppet = enemy()
	start()
	tick()
	same(plan_of(monster), "idle")


func test_two_hosts_are_two_worlds() -> void:
	start()
	var monster: Puppet = enemy()
	var other: HotwitHost = HotwitHost.new()
	add_child(other)
	var hero: Puppet = Puppet.new()
	hero.entity.kind = "player"
	hero.entity.host = other
	add_child(hero)
	tick()
	same(hero.entity.get_joined_host(), other)
	same(plan_of(monster), "idle")


func test_it_ticks_in_each_physics_step_until_paused() -> void:
	start("", {"auto_tick": true})
	var ticks: Array[int] = []
	host.ticked.connect(ticks.append)
	await frames(4)
	get_tree().paused = true
	await frames(4)
	get_tree().paused = false
	same(ticks, [1, 2, 3])
