extends "fighter.gd"
## Walks with the arrow keys, and strikes all round with the space bar.

const Fighter := preload("fighter.gd")
const SPEED_M_PER_S: float = 4.5
const REACH_M: float = 2.5
const DAMAGE: float = 15.0
const STRIKE_S: float = 0.5

var _recovery_s: float = 0.0


func _physics_process(delta: float) -> void:
	_recovery_s -= delta
	if hp <= 0.0:
		return
	walk(Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down"), SPEED_M_PER_S)
	if Input.is_action_pressed("ui_select") and _recovery_s <= 0.0:
		_recovery_s = STRIKE_S
		for enemy: Fighter in get_tree().get_nodes_in_group("enemies"):
			if enemy.hp > 0.0 and distance_m(enemy.global_position) <= REACH_M:
				enemy.suffer(DAMAGE, self)


func _draw() -> void:
	super()
	if _recovery_s > 0.0:
		draw_circle(Vector2.ZERO, REACH_M * METRE, Color(color, 0.3 * _recovery_s / STRIKE_S))
