extends "../story.gd"
## Plays the demo with its keys and buttons.

var _dungeon: Node
var _monster: Node2D


func test_the_player_walks_in_is_attacked_and_wins() -> void:
	_open()
	await frames(20)
	same(_monster.caption, "stand")
	await _hold("ui_right", 170)
	await frames(180)
	check(_dungeon.player.hp < _dungeon.player.max_hp, "the player is hurt")
	await _hold("ui_select", 150)
	same(_monster.hp, 0.0)
	same(_monster.caption, "fall")
	_dungeon.get_node("Hud/Bar/Restart").pressed.emit()
	await frames(20)
	same(_monster.caption, "stand")


## Godot then quits while the watcher's thread is still at work, which must not crash it.
func test_the_picker_gives_every_enemy_a_preset() -> void:
	_open()
	var picker: OptionButton = _dungeon.get_node("%Presets")
	picker.item_selected.emit(2)
	await frames(3)
	same(host.inspect(_monster.entity.id).presets, [picker.get_item_text(2)])


func _open() -> void:
	_dungeon = preload("res://demo/dungeon.tscn").instantiate()
	_monster = _dungeon.get_node("Enemy1")
	add_child(_dungeon)
	host = _dungeon.host
	listen()


func _hold(action: String, count: int) -> void:
	Input.action_press(action)
	await frames(count)
	Input.action_release(action)
