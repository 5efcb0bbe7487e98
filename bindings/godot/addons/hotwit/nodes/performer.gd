extends Node
## A child of a body that carries out Operates for it, with a method for each.

const Space := preload("space.gd")
const Space2D := preload("space_2d.gd")
const Space3D := preload("space_3d.gd")

var _entity: HotwitEntity
var _space: Space


func _enter_tree() -> void:
	add_to_group("hotwit_performers")


## Whether there is a body to work for. Nodes may come in any order, so it is looked for late.
func _is_set_up() -> bool:
	if _space and is_instance_valid(_entity):
		return _entity.get_joined_host() != null
	var body: Node = get_parent()
	for child: Node in body.get_children():
		_entity = child if child is HotwitEntity else _entity
	if not is_instance_valid(_entity) or not (body is Node2D or body is Node3D):
		push_error("%s: its parent must be a Node2D or a Node3D with a HotwitEntity" % get_path())
		set_physics_process(false)
		return false
	var host: HotwitHost = _entity.get_joined_host()
	if host:
		_space = Space2D.new(body, host.pixels_per_metre) if body is Node2D else Space3D.new(body)
	return host != null


## The ends of each line that a question is about.
func _lines_of(question: HotwitOperate) -> Array[PackedVector3Array]:
	var lines: Array[PackedVector3Array] = []
	for nth: int in question.args.from.size():
		var ends: Array = [question.args.from[nth], question.args.to[nth]]
		lines.append(PackedVector3Array(ends.map(_space.to_metres)))
	return lines
