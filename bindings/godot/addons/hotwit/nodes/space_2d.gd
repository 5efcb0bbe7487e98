extends "space.gd"
## The plane is the ground, seen from above.

var _body: Node2D
var _pixels_per_metre: float


func _init(body: Node2D, pixels_per_metre: float) -> void:
	_body = body
	_pixels_per_metre = pixels_per_metre


func to_metres(point: Variant) -> Vector3:
	return Vector3(point.x, 0.0, point.y) / _pixels_per_metre


func position_of(body: Node) -> Vector3:
	return to_metres(body.global_position) if body is Node2D else Vector3.INF


func get_heading() -> float:
	return _body.global_rotation


func set_heading(angle: float) -> void:
	_body.global_rotation = angle


func move(velocity: Vector3, delta: float) -> void:
	if _body is CharacterBody2D:
		_body.velocity = _to_pixels(velocity)
		_body.move_and_slide()
	else:
		_body.global_position += _to_pixels(velocity) * delta


func find_path(from: Vector3, to: Vector3, layers: int) -> PackedVector3Array:
	var map: RID = _body.get_world_2d().navigation_map
	if get_map_version() == 0:
		return []
	var path: Array = NavigationServer2D.map_get_path(
		map, _to_pixels(from), _to_pixels(to), true, layers
	)
	return path.map(to_metres)


func get_map_version() -> int:
	return NavigationServer2D.map_get_iteration_id(_body.get_world_2d().navigation_map)


func has_navigation() -> bool:
	return not NavigationServer2D.map_get_regions(_body.get_world_2d().navigation_map).is_empty()


func _cast(from: Vector3, to: Vector3, mask: int, passed: Array[RID]) -> Dictionary:
	var ray: PhysicsRayQueryParameters2D = PhysicsRayQueryParameters2D.create(
		_to_pixels(from), _to_pixels(to), mask, passed
	)
	ray.hit_from_inside = true
	return _body.get_world_2d().direct_space_state.intersect_ray(ray)


func _to_pixels(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z) * _pixels_per_metre
