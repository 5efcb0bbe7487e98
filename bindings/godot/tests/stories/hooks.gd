extends "../story.gd"
## Callables that watch, refuse and replace.


func test_refuses_an_act_until_it_is_removed() -> void:
	start()
	var monster: Puppet = enemy()
	player(1.0)
	var truce: Callable = func(act: Dictionary) -> bool: return act.name != "attack"
	host.add_hook("act_start", truce)
	tick()
	same(monster.swing, null)
	host.remove_hook(truce)
	tick(40)
	check(monster.swing != null, "it attacks")


func test_replaces_an_operate_and_the_next_hook_sees_that() -> void:
	start()
	var monster: Puppet = enemy()
	player(5.0)
	var seen: Array[Dictionary] = []
	host.add_hook("operate", _lead_astray)
	host.add_hook("operate", func(it: Dictionary) -> void: seen.append(it.args))
	tick()
	same(monster.walk.args, {"pos": Vector2(64.0, -32.0)})
	check(monster.walk.args in seen, "the second hook sees the replacement")


func test_puts_off_the_end_of_an_act() -> void:
	start()
	var monster: Puppet = enemy()
	var hero: Puppet = player(5.0)
	tick()
	host.add_hook("act_end", func(act: Dictionary) -> String: return "not " + act.outcome)
	hero.position.x = METRE
	tick()
	same(monster.entity.get_activity().act, "walk")


func test_watches_from_when_it_is_added() -> void:
	start()
	var monster: Puppet = enemy()
	host.add_hook("operate", func(_it: Dictionary) -> void: pass)
	tick()
	var records: Array[Dictionary] = []
	host.add_hook("watch", records.append)
	player(5.0)
	tick()
	var plans: Array = records.filter(func(it: Dictionary) -> bool: return it.stage == "plan")
	same([plans[-1].agent, plans[-1].event, plans[-1].name], [monster.entity.id, "start", "walk"])


func test_a_wrong_answer_is_reported_and_changes_nothing() -> void:
	start()
	enemy()
	host.add_hook("operate", func(_it: Dictionary) -> int: return 3)
	tick()
	expect_complaint(["the `operate` hook", "it returned 3"])
	same(started.size(), 1)
	same(host.add_hook("act_strat", print), false)
	expect_complaint(["did you mean `act_start`"])


func test_a_hook_can_find_bodies_but_not_ask_the_host() -> void:
	start()
	var monster: Puppet = enemy()
	host.add_hook("operate", _pry.bind(monster))
	tick()
	expect_complaint(["inspect", "a hook cannot do this"])


func _lead_astray(operate: Dictionary) -> Variant:
	return {"args": {"pos": Vector2(64.0, -32.0)}} if operate.name == "move_to" else null


func _pry(operate: Dictionary, monster: Puppet) -> void:
	same(host.get_body(operate.agent), monster)
	same(host.inspect(operate.agent), {})
