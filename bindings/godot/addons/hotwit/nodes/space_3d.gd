extends "space.gd"
## A body faces -z.

const STEP_M: float = 0.45
const MOST_LIFT_M: float = 0.6

var _body: Node3D


func _init(body: Node3D) -> void:
	_body = body


func to_metres(point: Variant) -> Vector3:
	return point


func position_of(body: Node) -> Vector3:
	return body.global_position if body is Node3D else Vector3.INF


func get_heading() -> float:
	return -PI / 2.0 - _body.global_rotation.y


func set_heading(angle: float) -> void:
	_body.global_rotation.y = -PI / 2.0 - angle


func move(velocity: Vector3, delta: float) -> void:
	if _body is CharacterBody3D:
		if _body.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED:
			velocity.y = _rate_of_climb(Vector3(velocity.x, 0.0, velocity.z), delta)
		_body.velocity = velocity
		_body.move_and_slide()
	else:
		_body.global_position += velocity * delta


func find_path(from: Vector3, to: Vector3, layers: int) -> PackedVector3Array:
	var map: RID = _body.get_world_3d().navigation_map
	if get_map_version() == 0:
		return []
	var path: PackedVector3Array = NavigationServer3D.map_get_path(map, from, to, true, layers)
	if path.is_empty():
		return path
	# A baked mesh floats a little above its floor.
	return Transform3D(Basis(), Vector3.DOWN * clampf(path[0].y - from.y, 0.0, MOST_LIFT_M)) * path


func get_map_version() -> int:
	return NavigationServer3D.map_get_iteration_id(_body.get_world_3d().navigation_map)


func has_navigation() -> bool:
	return not NavigationServer3D.map_get_regions(_body.get_world_3d().navigation_map).is_empty()


## A baked mesh goes over low steps, and a character does not by itself.
func _rate_of_climb(velocity: Vector3, delta: float) -> float:
	if _body.is_on_wall() and velocity:
		var raised: Transform3D = _body.global_transform.translated(Vector3.UP * STEP_M)
		if not _body.test_move(raised, velocity.normalized() * STEP_M):
			return velocity.length()
	if _body.is_on_floor():
		return 0.0
	return minf(_body.velocity.y, 0.0) + _body.get_gravity().y * delta


func _cast(from: Vector3, to: Vector3, mask: int, passed: Array[RID]) -> Dictionary:
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		from, to, mask, passed
	)
	ray.hit_from_inside = true
	return _body.get_world_3d().direct_space_state.intersect_ray(ray)
