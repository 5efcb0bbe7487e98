@tool
extends Node
## What the stories share: a host that ticks when it is told to, bodies, and checks.

const Puppet := preload("puppet.gd")
const METRE: float = 32.0
const TICK_S: float = 0.05
const PLAN: String = "methods/dungeon/plan.lua"
## Saves and the editor's calls come from other threads, in their own time.
const MOST_FRAMES: int = 5_000_000

var host: HotwitHost
## Errors and warnings. Any that a story has not expected fails it.
var complaints: Array[String] = []
var started: Array[HotwitOperate] = []
var reloaded: PackedStringArray = []


## With no project, it is the built-in one.
func start(project: String = "", properties: Dictionary = {}) -> void:
	ProjectSettings.set_setting("hotwit/project", "")
	host = HotwitHost.new()
	host.name = "Host"
	host.project = project
	host.auto_tick = false
	host.watch_files = false
	for property: String in properties:
		host.set(property, properties[property])
	listen()
	host.operate_started.connect(started.append)
	add_child(host)


func listen() -> void:
	host.error_reported.connect(complaints.append)
	host.warning_reported.connect(complaints.append)
	host.reloaded.connect(func(files: PackedStringArray) -> void: reloaded.append_array(files))


## A project of this story's own.
func create_minds() -> String:
	var folder: String = "user://" + name
	check(HotwitHost.create_project(folder), "the project is created")
	return folder


func write(file: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(file.get_base_dir())
	FileAccess.open(file, FileAccess.WRITE).store_string(text)


func rewrite(file: String, old: String, new: String) -> void:
	var text: String = FileAccess.get_file_as_string(file)
	check(old in text, "%s has `%s`" % [file, old])
	write(file, text.replace(old, new))


func spawn(kind: String, mind: String, x_m: float, fixed_id: int = 0) -> Puppet:
	var body: Puppet = Puppet.new()
	body.name = kind.capitalize()
	body.position.x = x_m * METRE
	body.entity.kind = kind
	body.entity.mind = mind
	body.entity.fixed_id = fixed_id
	add_child(body, true)
	return body


func enemy(x_m: float = 0.0) -> Puppet:
	return spawn("enemy", "dungeon", x_m)


func player(x_m: float) -> Puppet:
	return spawn("player", "", x_m)


func tick(count: int = 10) -> void:
	for _each: int in count:
		check(host.tick(TICK_S), "the host ticks")


func frames(count: int) -> void:
	for _each: int in count:
		await get_tree().physics_frame


func until(condition: Callable, what: String) -> void:
	for _each: int in MOST_FRAMES:
		if condition.call():
			return
		await get_tree().process_frame
	check(false, what)


func plan_of(body: Node) -> String:
	return str(body.entity.get_activity().get("plan"))


func setting(body: Node, path: String) -> Variant:
	return host.get_settings(body.entity.id)[path].value


func check(holds: bool, what: String) -> void:
	if not holds:
		printerr("FAILED %s: it is not so that %s" % [name, what])


func same(found: Variant, wanted: Variant) -> void:
	if found != wanted:
		printerr("FAILED %s: expected %s, and got %s" % [name, wanted, found])


## Takes the oldest complaint, which must have all of these in it.
func expect_complaint(parts: Array[String]) -> void:
	var complaint: String = "" if complaints.is_empty() else complaints.pop_front()
	for part: String in parts:
		check(part in complaint, "the complaint `%s` says `%s`" % [complaint, part])
