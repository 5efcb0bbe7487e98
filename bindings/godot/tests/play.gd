@tool
extends SceneTree
## Plays every `test_` method of the story that is named after `--`, each on a fresh node.

const Story := preload("story.gd")


func _initialize() -> void:
	await process_frame
	var script: GDScript = load("res://tests/stories/%s.gd" % OS.get_cmdline_user_args()[0])
	var project: String = ProjectSettings.get_setting("hotwit/project")
	var played: int = 0
	for method: Dictionary in script.get_script_method_list():
		if method.name.begins_with("test_"):
			print("-- ", method.name)
			var story: Story = script.new()
			story.name = method.name
			root.add_child(story)
			await story.call(method.name)
			story.same(story.complaints, [])
			story.free()
			ProjectSettings.set_setting("hotwit/project", project)
			played += 1
	if played > 0:
		print("played to the end")
	quit()
