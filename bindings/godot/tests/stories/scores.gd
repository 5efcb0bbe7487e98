extends "../story.gd"
## From runs, through scores, to a preset.


func test_scores_become_a_preset() -> void:
	start(create_minds())
	var monster: Puppet = enemy()
	player(5.0)
	for round_number: int in 3:
		host.reset(round_number)
		var tried: Dictionary = host.begin_run({"mind": "dungeon", "goal": "default"}).values
		tick()
		for path: String in tried:
			same(setting(monster, path), tried[path])
		var ended: Dictionary = host.end_run({"damage_dealt": 10 * round_number})
		same(ended.metrics.damage_dealt, 10.0 * round_number)
		same(host.rate({"run": ended.run, "score": 1 + 2 * round_number}).scores, round_number + 1)
	check(host.recommend({"mind": "dungeon"}).has("values"), "there is a recommendation")
	same(host.save_preset({"mind": "dungeon", "name": "mine"}).file, "presets/dungeon/mine.json")
	host.reload()
	monster.entity.presets = ["mine"]
	tick()
	same(host.inspect(monster.entity.id).presets, ["mine"])


func test_a_run_must_be_begun() -> void:
	start()
	same(host.end_run({}), {})
	expect_complaint(["end_run", "no run has been begun"])


func test_the_demo_scores_a_match() -> void:
	var dungeon: Node = preload("res://demo/dungeon.tscn").instantiate()
	add_child(dungeon)
	host = dungeon.host
	listen()
	await frames(30)
	dungeon.get_node("%Scores").get_child(4).pressed.emit()
	check(dungeon.get_node("%Status").text.ends_with(" a 4"), "the score is taken")
	await frames(30)
