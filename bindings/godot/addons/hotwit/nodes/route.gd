class_name HotwitRoute
extends Node
## Makes the points of its parent, a Path2D or a Path3D, a route under the parent's name.

## With none, it is the first in the tree.
@export var host: HotwitHost


func _ready() -> void:
	var path: Node = get_parent()
	host = host if host else get_tree().get_first_node_in_group("_hotwit_hosts")
	if not host:
		push_error("%s: there is no HotwitHost in the tree" % get_path())
	elif not (path is Path2D or path is Path3D) or not path.curve:
		push_error("%s: its parent must be a Path2D or a Path3D with a curve" % get_path())
	else:
		send()
		host.restarted.connect(send)


## Call it after changing the curve.
func send() -> void:
	var path: Node = get_parent()
	var points: Array = []
	for nth: int in path.curve.point_count:
		points.append(path.to_global(path.curve.get_point_position(nth)))
	host.send({"routes": {path.name: points}})
