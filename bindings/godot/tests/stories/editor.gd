extends "../story.gd"
## Talks to the editor's socket as its page does.

var _socket: WebSocketPeer = WebSocketPeer.new()


func test_the_editor_sees_and_changes_a_paused_game() -> void:
	start(create_minds(), {"serve_editor": true})
	var monster: Puppet = enemy()
	player(5.0)
	tick()
	get_tree().paused = true
	_socket.inbound_buffer_size = 1 << 22
	_socket.connect_to_url(host.editor_address.replace("http", "ws").replace("#", "socket?"))
	await until(_has_connected, "the socket opens")

	await _ask("watch", {"agent": monster.entity.id})
	var values: Dictionary = {"plan.consider_m": 4, "plan.chase_zero_m": 4.5}
	await _ask("edit", {"edit": {"set": {"of": "dungeon", "values": values}}})
	var view: Dictionary = await _ask("view", {})
	same(view.watched.plan, "walk")
	get_tree().paused = false
	tick(60)
	same(plan_of(monster), "idle")


func test_it_is_served_only_on_request() -> void:
	start()
	same(host.editor_address, "")


func test_a_busy_port_does_not_stop_the_game() -> void:
	var squatter: TCPServer = TCPServer.new()
	squatter.listen(0, "127.0.0.1")
	start("", {"serve_editor": true, "editor_port": squatter.get_local_port()})
	expect_complaint(["is busy"])
	tick()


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
