extends CharacterBody3D
## Its Mover and its Eyes do the rest, and the village's `guard` mind decides.

@export var faction: String = "village"
@export var route: String


func _process(_delta: float) -> void:
	$Caption.text = str($Entity.get_activity().get("act", ""))


func attack(operate: HotwitOperate) -> void:
	await get_tree().create_timer(1.2, false).timeout
	if operate.running:
		operate.get_target().hits += 1
	operate.done()


func shout(operate: HotwitOperate) -> void:
	operate.done()


func prod(operate: HotwitOperate) -> void:
	operate.done()
