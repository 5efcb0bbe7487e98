extends RefCounted
## A body and its world in the host's terms, which are metres with y up, whether it is 2D or 3D.


## Of one of an Operate's positions.
func to_metres(_point: Variant) -> Vector3:
	return Vector3.INF


## Not finite for a body of the other sort.
func position_of(_body: Node) -> Vector3:
	return Vector3.INF


## The angle from +x towards +z.
func get_heading() -> float:
	return 0.0


func set_heading(_angle: float) -> void:
	pass


## One physics step. A character collides and falls, and any other body is just put there.
func move(_velocity: Vector3, _delta: float) -> void:
	pass


## The navigation map's way, as near as it goes. It is empty if the map is.
func find_path(_from: Vector3, _to: Vector3, _layers: int) -> PackedVector3Array:
	return []


## It changes whenever the navigation map does.
func get_map_version() -> int:
	return 0


func has_navigation() -> bool:
	return false


## Whether nothing is in the way, but for colliders that `ignores` is true of.
func is_clear(from: Vector3, to: Vector3, mask: int, ignores: Callable) -> bool:
	var passed: Array[RID] = []
	var hit: Dictionary = _cast(from, to, mask, passed)
	while hit and ignores.call(hit.collider):
		passed.append(hit.rid)
		hit = _cast(from, to, mask, passed)
	return hit.is_empty()


func _cast(_from: Vector3, _to: Vector3, _mask: int, _passed: Array[RID]) -> Dictionary:
	return {}
