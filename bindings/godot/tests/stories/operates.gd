extends "../story.gd"
## What the host asks of the nodes.


func test_an_operate_is_two_signals_and_a_call() -> void:
	start()
	var monster: Puppet = enemy()
	var hero: Puppet = player(5.0)
	var heard: Array[HotwitOperate] = []
	monster.entity.operate_started.connect(heard.append)
	tick()
	same(heard, started)
	check(monster.walk in heard, "the method gets the signal's Operate")
	same(monster.walk.name, &"move_to")
	same(monster.walk.agent, monster.entity.id)
	same(monster.walk.args, {"target": hero.entity.id})
	same(monster.walk.get_target(), hero)


func test_a_cancel_comes_before_the_next_start() -> void:
	start()
	var monster: Puppet = enemy()
	var hero: Puppet = player(5.0)
	tick()
	var order: Array[String] = []
	var dropped: Array[HotwitOperate] = []
	host.operate_cancelled.connect(dropped.append)
	monster.entity.operate_cancelled.connect(dropped.append)
	monster.walk.cancelled.connect(order.append.bind("cancelled"))
	monster.entity.operate_started.connect(func(it: HotwitOperate) -> void: order.append(it.name))
	hero.position.x = METRE
	tick()
	same(order, ["cancelled", "attack"])
	same(dropped.count(monster.walk), 2)
	same(monster.walk.running, false)


func test_done_lets_the_agent_go_on() -> void:
	start()
	var monster: Puppet = enemy()
	player(1.0)
	var ends: Array[Dictionary] = []
	host.traced.connect(ends.append)
	host.trace(true, monster.entity.id)
	tick()
	var first: HotwitOperate = monster.swing
	ends.clear()
	first.done_with(false, {"dodged": true})
	first.done()
	tick()
	check(monster.swing.op > first.op, "it swings again")
	ends = ends.filter(func(it: Dictionary) -> bool: return it.stage == "operate")
	same([ends[0].event, ends[0].op, ends[0].outcome], ["end", first.op, "failure"])


func test_a_place_is_a_vector_in_pixels() -> void:
	start()
	var monster: Puppet = enemy(100.0)
	tick()
	monster.position.x += 20.0 * METRE
	tick()
	var home: Vector2 = monster.walk.args.pos
	check(home.distance_to(Vector2(100.0 * METRE, 0.0)) < 3.0 * METRE, "it walks home")


func test_an_operate_that_nothing_carries_out_is_warned_of_once() -> void:
	start()
	host.operate_started.disconnect(started.append)
	enemy()
	enemy(1.0)
	tick()
	expect_complaint(["Enemy/Entity", "nothing carries out `animate`"])


func test_an_operate_never_reaches_a_method_of_the_engine() -> void:
	var minds: String = create_minds()
	rewrite(minds.path_join("games/dungeon.lua"), "animate = {", "set_meta = {")
	rewrite(minds.path_join("methods/dungeon/operates.lua"), '"animate"', '"set_meta"')
	start(minds)
	enemy()
	tick()
	same([started[0].name, started[0].running], [&"set_meta", true])


func test_a_handler_may_free_its_own_body() -> void:
	start()
	var monster: Puppet = enemy()
	var other: Puppet = enemy(1.0)
	player(5.0)
	host.operate_started.connect(func(_it: HotwitOperate) -> void: monster.free(), CONNECT_ONE_SHOT)
	tick()
	same(plan_of(other), "walk")


func test_an_operate_outlives_its_host() -> void:
	start()
	var monster: Puppet = enemy()
	player(5.0)
	tick()
	host.free()
	same(monster.walk.get_target(), null)
	monster.walk.done()
	same(monster.entity.get_activity(), {})
