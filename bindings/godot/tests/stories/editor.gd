extends "../story.gd"
## Talks to the editor's socket as its page does.

var _socket: WebSocketPeer = WebSocketPeer.new()


func test_the_editor_sees_and_changes_a_paused_game() -> void:
	start(create_minds(), {"serve_editor": true})
	var monster: Puppet = enemy()
	player(5.0)
	tick()
	get_tree().paused = true
	await _connect()

	await _ask("watch", {"agent": monster.entity.id})
	var values: Dictionary = {"plan.consider_m": 4, "plan.chase_zero_m": 4.5}
	await _ask("edit", {"edit": {"set": {"of": "dungeon", "values": values}}})
	var view: Dictionary = await _ask("view", {})
	same(view.watched.plan, "walk")
	get_tree().paused = false
	tick(60)
	same(plan_of(monster), "idle")


func test_a_breakpoint_pauses_the_scene_and_a_save_is_read_while_it_stands() -> void:
	var minds: String = create_minds()
	start(minds, {"serve_editor": true})
	var changes: Array[bool] = []
	host.breakpoint_changed.connect(changes.append)
	await _connect()
	await _ask("breakpoints", {"list": [{"stage": "act", "name": "*", "agent": null}]})
	await _ask("presets", {"presets": "dungeon"})
	var monster: Puppet = enemy()
	player(4.0)
	host.auto_tick = true
	await until(host.is_at_breakpoint, "it stops")
	var checksum: String = host.get_checksum()
	host.set_global("waiting", 1)
	await frames(20)
	check(get_tree().paused and host.get_checksum() == checksum, "the game stands")
	same((await _ask("view", {})).held.proposal.name, "walk")

	rewrite(minds.path_join(PLAN), "attack_range_m = 1.5", "attack_range_m = 5")
	var held: Variant = null
	while held == null or held.proposal.name != "attack":
		held = (await _ask("view", {})).held
	same(started, [])
	await _ask("rule", {"number": int(held.number), "verdict": "allow"})
	await until(func() -> bool: return not host.is_at_breakpoint(), "it goes on")
	check(not get_tree().paused and monster.swing != null, "the enemy attacks")
	same(reloaded, PackedStringArray([PLAN]))
	same(changes, [true, false])
	expect_complaint(["waiting"])

	enemy(1.0)
	await until(host.is_at_breakpoint, "it stops again")
	host.free()
	check(not get_tree().paused, "a host that goes leaves nothing paused")


func test_it_is_served_only_on_request() -> void:
	start()
	same(host.editor_address, "")


func test_a_busy_port_does_not_stop_the_game() -> void:
	var squatter: TCPServer = TCPServer.new()
	squatter.listen(0, "127.0.0.1")
	start("", {"serve_editor": true, "editor_port": squatter.get_local_port()})
	expect_complaint(["is busy"])
	tick()


func _connect() -> void:
	_socket.inbound_buffer_size = 1 << 22
	_socket.connect_to_url(host.editor_address.replace("http", "ws").replace("#", "socket?"))
	await until(_has_connected, "the socket opens")


func _has_connected() -> bool:
	_socket.poll()
	return _socket.get_ready_state() != WebSocketPeer.STATE_CONNECTING


func _has_answered() -> bool:
	_socket.poll()
	return _socket.get_available_packet_count() > 0


func _ask(what: String, args: Dictionary) -> Variant:
	same(_socket.send_text(JSON.stringify({"id": 1, "call": what, "args": args})), OK)
	await until(_has_answered, "the editor answers")
	var answer: Dictionary = JSON.parse_string(_socket.get_packet().get_string_from_utf8())
	same(answer.get("errors", []), [])
	return answer.get("result")
