@tool
extends Node2D
## A body that keeps the Operates that it is given, and leaves the rest to the story.

var hp: Variant = 60.0
var entity: HotwitEntity = HotwitEntity.new()
var walk: HotwitOperate
var swing: HotwitOperate


func _init() -> void:
	entity.name = "Entity"
	entity.props = ["hp"]
	add_child(entity)


func move_to(operate: HotwitOperate) -> void:
	walk = operate


func attack(operate: HotwitOperate) -> void:
	swing = operate
