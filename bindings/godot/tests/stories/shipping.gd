extends "../story.gd"
## A build without the `editor` feature.


func test_it_plays_but_neither_serves_nor_tunes() -> void:
	start("", {"serve_editor": true, "watch_files": true})
	var monster: Puppet = enemy()
	tick()
	same(plan_of(monster), "idle")
	same(host.editor_address, "")
	same(host.begin_run({"mind": "dungeon"}), {})
	expect_complaint(["needs a build with tuning"])
