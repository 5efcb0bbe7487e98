extends Node2D
## The room, and the matches that are played in it. Each is a run that a designer can score.

const Fighter := preload("fighter.gd")
const MIND: String = "dungeon"

var _starts: Dictionary = {}
var _is_exported: bool = false
var _is_scorable: bool = false

@onready var host: HotwitHost = $Host
@onready var player: Fighter = $Player
@onready var _status: Label = %Status
@onready var _picker: OptionButton = %Presets


# Before the host enters the tree, so that the designer has files to edit from the first launch.
func _enter_tree() -> void:
	var folder: String = ProjectSettings.get_setting("hotwit/project")
	_is_exported = FileAccess.file_exists(folder + ".hotwit")
	if not _is_exported and not DirAccess.dir_exists_absolute(folder):
		HotwitHost.create_project(folder)


func _ready() -> void:
	for fighter: Fighter in [player] + get_tree().get_nodes_in_group("enemies"):
		_starts[fighter] = fighter.position
	for stars: int in range(1, 6):
		var button: Button = Button.new()
		button.text = " %d " % stars
		button.focus_mode = Control.FOCUS_NONE
		button.pressed.connect(score.bind(stars))
		%Scores.add_child(button)
	_is_scorable = not _is_exported and not host.editor_address.is_empty()
	%Scores.visible = _is_scorable
	%Editor.visible = _is_scorable
	_build_walls()
	if host.is_running():
		_list_presets()
		begin_match()


func begin_match() -> void:
	host.reset(host.seed)
	var walls: Array[Dictionary] = []
	for line: Line2D in $Walls.get_children():
		for index: int in line.points.size() - 1:
			walls.append({"from": line.points[index], "to": line.points[index + 1]})
	host.set_walls(walls)
	for fighter: Fighter in _starts:
		fighter.position = _starts[fighter]
		fighter.hp = fighter.max_hp
	if _is_scorable:
		host.begin_run({"mind": MIND})


func score(stars: int) -> void:
	var dead: int = _starts.keys().filter(_is_a_dead_enemy).size()
	var metrics: Dictionary = {"damage_dealt": player.max_hp - player.hp, "enemies_killed": dead}
	var run: String = host.end_run(metrics).get("run", "")
	if run and host.rate({"run": run, "score": stars}):
		_status.text = "Gave %s a %d" % [run, stars]
	begin_match()


func _is_a_dead_enemy(fighter: Fighter) -> bool:
	return fighter != player and fighter.hp <= 0.0


func _build_walls() -> void:
	for line: Line2D in $Walls.get_children():
		var outline: CollisionPolygon2D = CollisionPolygon2D.new()
		outline.build_mode = CollisionPolygon2D.BUILD_SEGMENTS
		outline.polygon = line.points.slice(1)
		var solid: StaticBody2D = StaticBody2D.new()
		solid.add_child(outline)
		line.add_child(solid)


func _list_presets() -> void:
	var held: String = _picker.text
	var presets: Dictionary = host.get_presets(MIND)
	_picker.clear()
	_picker.add_item("no preset")
	for preset: String in presets:
		_picker.add_item(preset)
		_picker.set_item_tooltip(_picker.item_count - 1, presets[preset])
		if preset == held:
			_picker.select(_picker.item_count - 1)


func _on_preset_picked(index: int) -> void:
	for enemy: Fighter in get_tree().get_nodes_in_group("enemies"):
		enemy.entity.presets = [_picker.get_item_text(index)] if index > 0 else []


func _on_reloaded(files: PackedStringArray) -> void:
	_status.text = "Reloaded " + ", ".join(files)
	_list_presets()


func _on_error_reported(message: String) -> void:
	%Status.text = message


func _on_editor_pressed() -> void:
	OS.shell_open(host.editor_address)


func _on_pause_toggled(is_paused: bool) -> void:
	get_tree().paused = is_paused
