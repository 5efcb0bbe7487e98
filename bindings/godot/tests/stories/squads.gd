extends "../story.gd"
## Graph minds: signals, squads, zones and nodes.


func test_a_graph_raises_a_signal() -> void:
	start()
	var heard: Array = []
	var hear: Callable = func(what: StringName, args: Dictionary) -> void:
		heard.append([what, args])
	_soldier().entity.signal_raised.connect(hear)
	tick()
	same(heard, [[&"equip", {"vitality": 100.0}]])


func test_a_hook_refuses_a_node() -> void:
	start()
	_soldier()
	var heard: Array[StringName] = []
	host.signal_raised.connect(
		func(_id: int, it: StringName, _args: Dictionary) -> void: heard.append(it)
	)
	host.add_hook("node_start", func(node: Dictionary) -> bool: return node.name != "kit_out")
	tick()
	same(heard, [])


func test_a_squad_goes_to_its_zone_and_moves_on() -> void:
	start()
	var soldier: Puppet = _soldier()
	var orders: Array[String] = []
	host.order_changed.connect(
		func(squad: String, order: String) -> void: orders.append(squad + " " + order)
	)
	var camp: Dictionary = {"name": "camp", "areas": {"tents": [Vector2(160.0, 64.0)]}}
	host.set_zones([camp, {"name": "field", "areas": {"rocks": [Vector2(320.0, 0.0)]}}])
	host.set_squad("red", {"members": [soldier], "order": "muster"})
	tick(20)
	same(soldier.walk.args.pos, Vector2(160.0, 64.0))
	tick(180)
	same(orders, ["red advance"])


func test_the_game_answers_which_position_is_in_cover() -> void:
	var folder: String = create_minds()
	rewrite(folder + "/games/firefight.lua", "  signals = {", '  answers = "sight", signals = {')
	start(folder)
	var soldier: Puppet = _soldier()
	var foe: Puppet = spawn("soldier", "", 10.0)
	foe.entity.props = []
	foe.entity.send({"props": {"faction": "blue", "health": 1}})
	soldier.entity.send({"props": {"faction": "red", "health": 0.2}})
	var tents: Array = [Vector2(32.0, 0.0), Vector2(64.0, 0.0), Vector2(96.0, 0.0)]
	host.set_zones([{"name": "camp", "areas": {"tents": tents}}])
	host.set_squad("red", {"members": [soldier], "order": "fall_back"})
	host.operate_started.connect(
		func(operate: HotwitOperate) -> void:
			if operate.name == &"ask_sight":
				var is_clear: Callable = func(from: Vector2) -> bool: return from.x < 90.0
				operate.done_with(true, operate.args.from.map(is_clear))
	)
	tick(10)
	host.send_event("hit", {"target": soldier, "source": foe, "amount": 1})
	tick(10)
	same(soldier.walk.args.pos, Vector2(96.0, 0.0))


func _soldier() -> Puppet:
	var soldier: Puppet = spawn("soldier", "firefight", 0.0)
	soldier.entity.props = []
	return soldier
