class_name HotwitMover
extends "performer.gd"
## Walks and turns its parent by Godot's navigation, in 2D or 3D, and tells the host of paths.
##
## It carries out [code]move_to[/code], [code]follow[/code], [code]face[/code],
## [code]look_around[/code] and [code]ask_path[/code], unless the body has a method of that name.

## A corner counts as reached from this far.
const CORNER_M: float = 0.1
## A place that is higher or lower than this is on another floor.
const FLOOR_M: float = 1.5
const REPLAN_S: float = 0.3
const STUCK_S: float = 2.0
## Navigation takes a few physics steps to take a new scene in.
const MOST_WAITS: int = 30

## For an Operate that gives no [code]pace[/code].
@export_range(0.0, 20.0, 0.1, "or_greater", "suffix:m/s") var speed: float = 3.0
@export_range(1.0, 1440.0, 1.0, "suffix:°/s") var turn_speed: float = 540.0
## How close it keeps to a target that it follows.
@export_range(0.0, 10.0, 0.1, "or_greater", "suffix:m") var follow_distance: float = 1.0
## A place counts as reached if the way ends this near to it, as it does beside a haystack.
@export_range(0.0, 10.0, 0.1, "or_greater", "suffix:m") var reach: float = 1.5
@export_range(0.1, 10.0, 0.1, "or_greater", "suffix:s") var look_around_time: float = 2.0
@export_flags_3d_navigation var navigation_layers: int = 1

## In metres a second, for animations.
var pace: float = 0.0

var _ready_at: int
var _has_complained: bool
var _walk: HotwitOperate
var _path: PackedVector3Array
var _path_age_s: float
var _planned_for: Vector3
var _map_version: int
var _is_reachable: bool
var _stuck_s: float
var _stuck_at: Vector3
var _turn: HotwitOperate
var _left_to_turn: float


func _ready() -> void:
	_ready_at = Engine.get_physics_frames()


## Walks to [code]pos[/code]. With only a [code]target[/code], it follows that.
func move_to(operate: HotwitOperate) -> void:
	_give_way(_walk)
	_walk = operate
	_planned_for = Vector3.INF
	_path_age_s = INF
	_stuck_at = Vector3.INF


## Keeps near to [code]target[/code] until it is cancelled.
func follow(operate: HotwitOperate) -> void:
	move_to(operate)


## Turns to [code]pos[/code] or [code]target[/code].
func face(operate: HotwitOperate) -> void:
	_give_way(_turn)
	_turn = operate
	_left_to_turn = 0.0


## Turns right round.
func look_around(operate: HotwitOperate) -> void:
	face(operate)
	_left_to_turn = TAU


func ask_path(operate: HotwitOperate) -> void:
	if not _is_set_up():
		return
	var here: Vector3 = _here()
	for _wait: int in MOST_WAITS:
		if not is_inside_tree() or _find_path(here, here):
			break
		await get_tree().physics_frame
	if is_inside_tree():
		operate.done_with(true, _lines_of(operate).map(_length_of_way))


func _physics_process(delta: float) -> void:
	if not _is_set_up():
		return
	var velocity: Vector3 = _keep_walking(delta) if _walk and _walk.running else Vector3.ZERO
	pace = velocity.length()
	_space.move(velocity, delta)
	if _turn and _turn.running:
		_keep_turning(delta)
	elif pace > 0.0:
		_turn_towards(velocity, delta)
	elif _walk and _walk.running and _is_following() and _goal_of(_walk).is_finite():
		_turn_towards(_goal_of(_walk) - _here(), delta)


func _keep_walking(delta: float) -> Vector3:
	var here: Vector3 = _here()
	var goal: Vector3 = _goal_of(_walk)
	if not goal.is_finite():
		_walk.done_with(false, "it has no `pos`, and no `target` that is there")
		return Vector3.ZERO
	_path_age_s += delta
	if _is_following() and _is_within(follow_distance, here, goal):
		_stuck_s = 0.0
		return Vector3.ZERO
	var is_stale: bool = goal != _planned_for or _space.get_map_version() != _map_version
	if _path_age_s >= REPLAN_S and (is_stale or _stuck_s >= REPLAN_S):
		_plan(here, goal)
	while _path and _is_within(CORNER_M, here, _path[0]):
		_path.remove_at(0)
	if _path.is_empty() and _planned_for.is_finite():
		if not _is_reachable:
			_walk.done_with(false, "there is no way there")
		elif not _is_following():
			_walk.done()
		return Vector3.ZERO
	if _is_stuck(here, delta):
		_walk.done_with(false, "it is stuck" if _path else _complain_of_no_mesh())
		return Vector3.ZERO
	if _path.is_empty():
		return Vector3.ZERO
	return ((_path[0] - here) / delta).limit_length(_walk.args.get("pace", speed))


func _plan(here: Vector3, goal: Vector3) -> void:
	_path = _find_path(here, goal)
	if _path:
		_path_age_s = 0.0
		_planned_for = goal
		_map_version = _space.get_map_version()
		_is_reachable = _is_within(reach, _path[-1], goal)


func _complain_of_no_mesh() -> String:
	var complaint: String = "the navigation map has no mesh on its layers; has it been baked?"
	if not _has_complained:
		_has_complained = true
		push_warning("%s: %s" % [get_path(), complaint])
	return complaint


func _is_stuck(here: Vector3, delta: float) -> bool:
	_stuck_s += delta
	if not _is_within(CORNER_M, here, _stuck_at):
		_stuck_at = here
		_stuck_s = 0.0
	return _stuck_s >= STUCK_S


func _keep_turning(delta: float) -> void:
	if _left_to_turn > 0.0:
		var step: float = minf(_left_to_turn, TAU * delta / look_around_time)
		_space.set_heading(_space.get_heading() + step)
		_left_to_turn -= step
		if _left_to_turn <= 0.0:
			_turn.done()
	elif not _goal_of(_turn).is_finite():
		_turn.done_with(false, "it has no `pos`, and no `target` that is there")
	elif _turn_towards(_goal_of(_turn) - _here(), delta):
		_turn.done()


## Gives whether it now faces that way.
func _turn_towards(direction: Vector3, delta: float) -> bool:
	if Vector2(direction.x, direction.z).is_zero_approx():
		return true
	var heading: float = _space.get_heading()
	var left: float = angle_difference(heading, atan2(direction.z, direction.x))
	var most: float = deg_to_rad(turn_speed) * delta
	_space.set_heading(heading + clampf(left, -most, most))
	return absf(left) <= most


## In a scene with no navigation, every way is straight. That cannot be told in its first steps.
func _find_path(from: Vector3, to: Vector3) -> PackedVector3Array:
	if Engine.get_physics_frames() <= _ready_at + 1:
		return []
	return _space.find_path(from, to, navigation_layers) if _space.has_navigation() else [from, to]


## In metres, or false.
func _length_of_way(line: PackedVector3Array) -> Variant:
	var path: PackedVector3Array = _find_path(line[0], line[1])
	if path.is_empty() or not _is_within(reach, path[-1], line[1]):
		return false
	var length: float = 0.0
	for nth: int in path.size() - 1:
		length += path[nth].distance_to(path[nth + 1])
	return length


func _here() -> Vector3:
	return _space.position_of(get_parent())


func _is_following() -> bool:
	return not _walk.args.has("pos")


func _goal_of(operate: HotwitOperate) -> Vector3:
	if operate.args.has("pos"):
		return _space.to_metres(operate.args.pos)
	return _space.position_of(operate.get_target())


func _is_within(metres: float, one: Vector3, other: Vector3) -> bool:
	var apart: Vector3 = other - one
	return Vector2(apart.x, apart.z).length() <= metres and absf(apart.y) <= FLOOR_M


## A body goes one way at a time.
func _give_way(earlier: HotwitOperate) -> void:
	if earlier:
		earlier.done_with(false, "another Operate has taken over the body")
