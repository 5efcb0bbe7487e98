class_name HotwitEyes
extends "performer.gd"
## Tells the host what its parent has a clear line to, by Godot's physics, in 2D or 3D.
##
## The mind's senses then add their own range and angle. It also answers [code]ask_sight[/code].

## The host passes over whatever is farther. Make it at least as long as the mind's senses.
@export_range(1.0, 200.0, 1.0, "or_greater", "suffix:m") var sight_range: float = 50.0
## Above the body's origin, in 3D. It looks at the same height of others.
@export_range(0.0, 10.0, 0.05, "or_greater", "suffix:m") var height: float = 1.6
@export_range(0.0, 2.0, 0.01, "suffix:s") var interval: float = 0.2
## The layers that block sight. Characters and rigid bodies never do.
@export_flags_3d_physics var collision_mask: int = 0xFFFFFFFF

var _wait_s: float = 0.0
var _has_looked: bool = false


func _init() -> void:
	# Before the host's first tick, or the agent would see through walls on it.
	process_physics_priority = -1


func _exit_tree() -> void:
	if _has_looked and is_instance_valid(_entity) and _entity.is_inside_tree():
		_entity.send.call_deferred({"sees": null})
	_has_looked = false


func ask_sight(operate: HotwitOperate) -> void:
	if _is_set_up():
		var is_clear: Callable = func(line: PackedVector3Array) -> bool:
			return _is_clear(line[0], line[1], null)
		operate.done_with(true, _lines_of(operate).map(is_clear))


func _physics_process(delta: float) -> void:
	_wait_s -= delta
	if _wait_s > 0.0 or not _is_set_up():
		return
	if not _entity.get_joined_host().restarted.is_connected(_look_afresh):
		_entity.get_joined_host().restarted.connect(_look_afresh)
	# So that a crowd does not all look in the same step.
	_wait_s = interval if _has_looked else interval * (_entity.id % 8 + 1) / 8.0
	_has_looked = true
	var here: Vector3 = _space.position_of(get_parent())
	var seen: Array[int] = []
	for other: HotwitEntity in get_tree().get_nodes_in_group("_hotwit_entities"):
		var there: Vector3 = _space.position_of(other.get_parent())
		if other == _entity or other.get_joined_host() != _entity.get_joined_host():
			continue
		if here.distance_to(there) <= sight_range and _is_clear(here, there, other.get_parent()):
			seen.append(other.id)
	_entity.send({"sees": seen})


func _look_afresh() -> void:
	_wait_s = 0.0


func _is_clear(from: Vector3, to: Vector3, sought: Node) -> bool:
	var up: Vector3 = Vector3.UP * height
	return _space.is_clear(from + up, to + up, collision_mask, _lets_sight_by.bind(sought))


func _lets_sight_by(collider: Object, sought: Node) -> bool:
	for moving: String in ["CharacterBody2D", "CharacterBody3D", "RigidBody2D", "RigidBody3D"]:
		if collider.is_class(moving):
			return true
	for body: Node in [get_parent(), sought]:
		if body and collider is Node and (body == collider or body.is_ancestor_of(collider)):
			return true
	return false
