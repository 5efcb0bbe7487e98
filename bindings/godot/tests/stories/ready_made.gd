extends "../story.gd"
## The Mover, the Eyes and the Route. A story holds in 2D and in 3D unless it says otherwise.
##
## The ground is 20 m square. A wall stands at x = 5, from z = -10 to 4.

const Mover := preload("res://addons/hotwit/nodes/mover.gd")
const Eyes := preload("res://addons/hotwit/nodes/eyes.gd")
const Route := preload("res://addons/hotwit/nodes/route.gd")
const GAME: String = """return {
  kinds = { dummy = {}, walker = {} },
  operates = {
    move_to = { args = { pos = "position", pace = "number" } },
    follow = { args = { target = "entity" } },
    face = { args = { target = "entity" } },
    look_around = {},
  },
  answers = { "sight", "path" },
}"""
const OBSERVE: String = """return {
  game = "walker",
  senses = { eyes = { range_m = 30 } },
  kinds = { dummy = { known = %s } },
}"""
const PLAN_OF_ONE_ACT: String = """return {
  kind = "utility",
  routes = { beat = {} },
  queries = { spot = {
    around = "target.pos",
    ring = { radius_m = 3, points = 8 },
    when = { sees = { input = "point.sees_target", is = true } },
    consider = { near = { input = "point.path_m", from = 40, to = 0 } },
  } },
  plans = { it = { target = "dummy", expect = { { act = "it" } } } },
}"""
## The corners of the navigation mesh, and then its three polygons, which keep clear of the wall.
const CORNERS: Array[Vector2] = [
	Vector2(-10, -10),
	Vector2(4, -10),
	Vector2(4, 5),
	Vector2(4, 10),
	Vector2(-10, 10),
	Vector2(6, 5),
	Vector2(6, 10),
	Vector2(6, -10),
	Vector2(10, -10),
	Vector2(10, 10),
]
const POLYGONS: Array = [[0, 1, 2, 3, 4], [2, 5, 6, 3], [7, 8, 9, 6, 5]]

var _is_flat: bool
var _level: Node
var _walker: Node
var _dummy: Node
var _ends: Array[String]


func test_it_walks_round_the_wall_at_its_pace() -> void:
	for is_flat: bool in [true, false]:
		_open(is_flat, 'operate = "move_to", args = { pos = { 8, 0, 0 }, pace = 5 }')
		await frames(120)
		check(_where(_walker).y > 1.0 and _ends.is_empty(), "it is still on the long way")
		await frames(90)
		check(_where(_walker).distance_to(Vector2(8, 0)) < 0.2, "it is there")
		same(_ends, ["success"])


func test_a_place_off_the_mesh_is_a_failure_after_the_nearest_is_reached() -> void:
	for is_flat: bool in [true, false]:
		_open(is_flat, 'operate = "move_to", args = { pos = { -15, 0, 0 }, pace = 10 }')
		await frames(90)
		same(_ends.slice(0, 1), ["failure"])
		check(_where(_walker).x < -9.0, "it has gone as far as it can")


func test_what_the_mesh_does_not_know_of_stops_it_for_only_so_long() -> void:
	for is_flat: bool in [true, false]:
		_open(is_flat, 'operate = "move_to", args = { pos = { -8, 0, 0 }, pace = 10 }')
		_add_wall(Rect2(-4, -10, 1, 20))
		await frames(170)
		same(_ends, ["failure"])


func test_in_3d_it_goes_up_a_low_step() -> void:
	_open(false, 'operate = "move_to", args = { pos = { -8, 0, 0 }, pace = 4 }')
	_add_solid(StaticBody3D.new(), Rect2(-10, -10, 7, 20), 0.0, 0.25)
	await frames(170)
	same(_ends, ["success"])
	check(absf(_walker.position.y - 0.25) < 0.02, "it stands on the step")


func test_it_follows_and_keeps_its_distance() -> void:
	for is_flat: bool in [true, false]:
		_open(is_flat, 'operate = "follow", args = { target = { input = "target" } }')
		for place: Vector2 in [Vector2(8, 0), Vector2(-2, 8)]:
			_put(_dummy, place)
			await frames(330)
			check(absf(_where(_walker).distance_to(place) - 1.0) < 0.1, "it is a metre away")
			check(_facing().dot(_where(_walker).direction_to(place)) > 0.99, "it faces that way")
		same(_ends, [])


func test_it_faces_and_looks_around() -> void:
	for is_flat: bool in [true, false]:
		_open(is_flat, 'operate = "face", args = { target = { input = "target" } }')
		_put(_dummy, Vector2(-3, 3))
		await frames(50)
		check(_facing().dot(Vector2(-1, 1).normalized()) > 0.999, "it faces the dummy")
		same(_ends, ["success"])
		_open(is_flat, 'operate = "look_around"')
		var before: Vector2 = _facing()
		await until(func() -> bool: return _facing().dot(before) < -0.99, "it looks behind")
		await frames(70)
		check(_facing().dot(before) > 0.999 and _ends == ["success"], "it has turned right round")


func test_it_sees_only_what_it_has_a_line_to() -> void:
	for is_flat: bool in [true, false]:
		_open(is_flat, 'operate = "look_around"', false)
		await frames(40)
		same(host.inspect(_walker.get_node("Entity").id).memory, [])
		_put(_dummy, Vector2(8, 8))
		await frames(40)
		same(host.inspect(_walker.get_node("Entity").id).memory.size(), 1)


func test_it_answers_a_query_about_sight_and_paths() -> void:
	for is_flat: bool in [true, false]:
		_open(
			is_flat, 'operate = "move_to", args = { pos = { input = "query.spot.pos" }, pace = 9 }'
		)
		_put(_dummy, Vector2(7, -4))
		await frames(200)
		# The points to the west are nearer by either measure, and the wall hides them.
		check(_where(_walker).distance_to(Vector2(7, -1)) < 0.3, "it is at %s" % _where(_walker))


func test_a_path_is_a_route_even_after_a_reset() -> void:
	for is_flat: bool in [true, false]:
		_open(
			is_flat, 'operate = "move_to", args = { pos = { input = "route.beat.pos" }, pace = 9 }'
		)
		var path: Node = Path2D.new() if is_flat else Path3D.new()
		path.name = "beat"
		path.curve = Curve2D.new() if is_flat else Curve3D.new()
		for point: Vector2 in [Vector2(-1, 0), Vector2(-9, 0)]:
			path.curve.add_point(_in_scene(point))
		path.position = _in_scene(Vector2(0, 2))
		path.add_child(Route.new())
		_level.add_child(path)
		await frames(5)
		host.reset(1)
		await frames(60)
		check(_where(_walker).distance_to(Vector2(-1, 2)) < 0.2, "it is at the first point")


func test_with_no_navigation_it_goes_straight_and_its_body_may_be_a_plain_node() -> void:
	start("", {"auto_tick": true})
	var body: Node3D = Node3D.new()
	body.add_child(_entity("enemy", "dungeon"))
	body.add_child(Mover.new())
	host.operate_started.connect(func(_operate: HotwitOperate) -> void: pass)
	add_child(body)
	player(6.0)
	await frames(30)
	# The player is a Node2D, which a 3D body cannot follow.
	same(body.position, Vector3.ZERO)
	var quarry: Node3D = Node3D.new()
	quarry.position.x = -3.0
	quarry.add_child(_entity("player", ""))
	get_node("Player").free()
	add_child(quarry)
	await frames(120)
	check(body.position.x < -1.0, "it has come")


func _open(is_flat: bool, operate: String, knows_dummy: bool = true) -> void:
	if _level:
		_level.free()
		host.free()
	_is_flat = is_flat
	_ends = []
	var folder: String = "user://%s" % name
	var files: Dictionary = {
		"games/walker": GAME,
		"methods/walker/observe": OBSERVE % knows_dummy,
		"methods/walker/plan": PLAN_OF_ONE_ACT,
		"methods/walker/acts":
		'return { it = { operates = "it", after = "hold", timeout_s = 99 } }',
		"methods/walker/operates": "return { it = { %s, timeout_s = 99 } }" % operate,
	}
	for method: String in ["retrieve", "review", "evaluate"]:
		files["methods/walker/" + method] = "return {}"
	for file: String in files:
		write("%s/%s.lua" % [folder, file], files[file])
	start(folder, {"auto_tick": true})
	host.trace(true)
	host.traced.connect(_on_traced)

	_level = Node.new()
	add_child(_level)
	_add_ground()
	_add_wall(Rect2(4.8, -10, 0.4, 14))
	_walker = _add_character("walker", "walker", Vector2.ZERO)
	_walker.add_child(Mover.new())
	_walker.add_child(Eyes.new())
	_dummy = _add_character("dummy", "", Vector2(8, -8))


func _on_traced(record: Dictionary) -> void:
	if record.stage == "operate" and record.event == "end" and not record.name.begins_with("ask_"):
		_ends.append(record.outcome)


func _add_ground() -> void:
	var region: Node = NavigationRegion2D.new() if _is_flat else NavigationRegion3D.new()
	var mesh: Resource = NavigationPolygon.new() if _is_flat else NavigationMesh.new()
	mesh.vertices = CORNERS.map(_in_scene)
	for polygon: Array in POLYGONS:
		mesh.add_polygon(polygon)
	region.set("navigation_polygon" if _is_flat else "navigation_mesh", mesh)
	_level.add_child(region)
	if not _is_flat:
		_add_solid(StaticBody3D.new(), Rect2(-20, -20, 40, 40), -1.0, 1.0)


func _add_wall(area: Rect2) -> void:
	_add_solid(StaticBody2D.new() if _is_flat else StaticBody3D.new(), area, 0.0, 3.0)


func _add_character(kind: String, mind: String, place: Vector2) -> Node:
	var body: Node = CharacterBody2D.new() if _is_flat else CharacterBody3D.new()
	if _is_flat:
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	_put(body, place)
	body.add_child(_entity(kind, mind))
	_add_solid(body, Rect2(-0.25, -0.25, 0.5, 0.5), 0.0, 1.8)
	return body


func _add_solid(body: Node, area: Rect2, from_y: float, height: float) -> void:
	var solid: Node = CollisionShape2D.new() if _is_flat else CollisionShape3D.new()
	solid.shape = RectangleShape2D.new() if _is_flat else BoxShape3D.new()
	solid.shape.size = _in_scene(area.size, height)
	solid.position = _in_scene(area.get_center(), from_y + height / 2.0)
	body.add_child(solid)
	_level.add_child(body)


func _entity(kind: String, mind: String) -> HotwitEntity:
	var entity: HotwitEntity = HotwitEntity.new()
	entity.name = "Entity"
	entity.kind = kind
	entity.mind = mind
	return entity


func _in_scene(place: Vector2, y: float = 0.0) -> Variant:
	return place * METRE if _is_flat else Vector3(place.x, y, place.y)


func _put(body: Node, place: Vector2) -> void:
	body.position = _in_scene(place)


func _where(body: Node) -> Vector2:
	return body.position / METRE if _is_flat else Vector2(body.position.x, body.position.z)


func _facing() -> Vector2:
	return _walker.transform.x if _is_flat else -Vector2(_walker.basis.z.x, _walker.basis.z.z)
