extends "../story.gd"
## Plays the 3D demo.

var _guard: Node3D
var _thief: Node3D
var _acts: Array[String] = []


func test_the_guard_walks_its_beat_on_both_floors_and_never_sees_behind_the_shed() -> void:
	_open()
	await _watch(40.0, func() -> bool: return _guard.position.y > 3.9 and _guard.position.x > 1.0)
	await _watch(30.0, func() -> bool: return _guard.position.y < 0.1 and _guard.position.x > -4.0)
	same(_acts, ["patrol"])


func test_a_floor_hides_the_thief_and_a_noise_brings_the_guard_upstairs() -> void:
	_open()
	_guard.position = Vector3(0.0, 0.0, -10.0)
	_guard.rotation.y = -PI / 2.0
	_thief.position = Vector3(10.0, 4.0, -11.0)
	await frames(30)
	same(host.inspect(_guard.get_node("Entity").id).memory.filter(_is_the_thief), [])
	Input.action_press("ui_select")
	await frames(2)
	Input.action_release("ui_select")
	await _watch(40.0, func() -> bool: return _thief.hits > 0)
	check(_guard.position.y > 1.0, "it has come up")
	same(_acts.slice(0, 4), ["patrol", "look_into_noise", "investigate", "raise_alarm"])


func test_the_guard_asks_for_a_line_of_fire_and_goes_there() -> void:
	_open()
	_guard.position = Vector3(-2.0, 0.0, 6.0)
	_thief.position = Vector3(-8.0, 0.0, 3.0)
	await _watch(20.0, func() -> bool: return _thief.hits > 0)
	# It sees him from here, but he is out of its range.
	_guard.position = Vector3(-5.0, 0.0, 11.0)
	_guard.rotation.y = -PI / 2.0
	_thief.position = Vector3(15.0, 0.0, 11.0)
	await _watch(20.0, func() -> bool: return _guard.position.x > -2.0 and _thief.hits > 2)
	check("find_line_of_fire" in _acts, "it has looked for a line of fire")


func _open() -> void:
	var manor: Node = preload("res://manor/manor.tscn").instantiate()
	host = manor.get_node("Host")
	host.project = "res://village"
	host.serve_editor = false
	listen()
	_guard = manor.get_node("Guard")
	_thief = manor.get_node("Thief")
	add_child(manor)


func _is_the_thief(memory: Dictionary) -> bool:
	return memory.kind == "thief"


func _watch(seconds: float, is_over: Callable) -> void:
	for _each: int in int(seconds * 60.0):
		await frames(1)
		var act: Variant = _guard.get_node("Entity").get_activity().get("act")
		if act and act not in _acts:
			_acts.append(act)
		if is_over.call():
			return
	check(false, "it came about; the guard is at %s, after %s" % [_guard.position, _acts])
