extends "fighter.gd"
## An enemy's body. It has a method for each Operate in games/dungeon.lua, and decides nothing.

const Fighter := preload("fighter.gd")
const SPEED_M_PER_S: float = 3.2
const ARRIVED_M: float = 0.1
const FOLLOW_M: float = 1.0
const SWING_S: float = 1.0
const REACH_M: float = 2.5
const DAMAGE: float = 6.0

var _walk: HotwitOperate
var _swing: HotwitOperate
var _swung_s: float


func move_to(operate: HotwitOperate) -> void:
	_walk = operate


func attack(operate: HotwitOperate) -> void:
	_swing = operate
	_swung_s = 0.0


func animate(operate: HotwitOperate) -> void:
	caption = operate.args.name
	operate.cancelled.connect(func() -> void: caption = "")


func effect(operate: HotwitOperate) -> void:
	create_tween().tween_property(self, "modulate", Color.WHITE, 0.4).from(Color(4.0, 4.0, 4.0))
	operate.done()


func _physics_process(delta: float) -> void:
	if _walk and _walk.running:
		_keep_walking()
	if _swing and _swing.running:
		_keep_swinging(delta)


func _draw() -> void:
	super()
	if _swing and _swing.running:
		draw_set_transform(Vector2.ZERO)
		draw_arc(Vector2.ZERO, METRE, -1.0, 2.0 * _swung_s / SWING_S - 1.0, 12, color, 3.0)


func _keep_walking() -> void:
	var quarry: Node2D = _walk.get_target()
	if not quarry and not _walk.args.has("pos"):
		_walk.done_with(false, "the target is gone")
		return
	var goal: Vector2 = quarry.global_position if quarry else _walk.args.pos
	if distance_m(goal) > (FOLLOW_M if quarry else ARRIVED_M):
		walk(global_position.direction_to(goal), SPEED_M_PER_S)
	elif not quarry:
		_walk.done()


func _keep_swinging(delta: float) -> void:
	var victim: Fighter = _swing.get_target()
	if victim:
		look_at(victim.global_position)
	_swung_s += delta
	if _swung_s >= SWING_S:
		var lands: bool = victim and distance_m(victim.global_position) <= REACH_M
		if lands:
			victim.suffer(DAMAGE, self)
		_swing.done(lands)
