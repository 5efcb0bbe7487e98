extends CharacterBody3D
## Walks with the arrow keys, and makes a noise with the space bar.

const SPEED_M_PER_S: float = 4.5

var faction: String = "outlaws"
var is_hidden: bool = false
var light: float = 1.0
var hits: int = 0


func _physics_process(_delta: float) -> void:
	var way: Vector2 = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED_M_PER_S
	velocity = Vector3(way.x, 0.0 if is_on_floor() else -SPEED_M_PER_S, way.y)
	move_and_slide()
	position = position.clamp(Vector3(-17.5, 0.0, -12.5), Vector3(17.5, 9.0, 12.5))
	$Caption.text = "hit %d times" % hits if hits else "you"
	if Input.is_action_just_pressed("ui_select"):
		$Entity.get_joined_host().send_event("noise", {"pos": global_position})
