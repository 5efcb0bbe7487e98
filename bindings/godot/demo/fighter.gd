extends CharacterBody2D
## What the player and the enemies share: health, which minds read by name, and a look.

const METRE: float = 32.0
const RADIUS: float = 0.45 * METRE

@export var faction: String
@export var max_hp: float = 60.0
@export var color: Color

var hp: float
var caption: String

@onready var entity: HotwitEntity = $Entity


func _ready() -> void:
	hp = max_hp


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	draw_circle(Vector2.ZERO, RADIUS, color if hp > 0.0 else color.darkened(0.7))
	draw_line(Vector2.ZERO, Vector2(RADIUS, 0.0), Color.BLACK, 3.0)
	draw_set_transform(Vector2.ZERO, -rotation)
	draw_rect(Rect2(-16.0, -24.0, 32.0, 4.0), Color.BLACK)
	draw_rect(Rect2(-16.0, -24.0, 32.0 * hp / max_hp, 4.0), Color.PALE_GREEN)
	var font: Font = ThemeDB.fallback_font
	draw_string(font, Vector2(-50.0, 31.0), caption, HORIZONTAL_ALIGNMENT_CENTER, 100.0, 14)


func suffer(amount: float, source: Node) -> void:
	hp = maxf(hp - amount, 0.0)
	entity.get_joined_host().send_event("hit", {"target": self, "source": source, "amount": amount})


func walk(direction: Vector2, speed_m_per_s: float) -> void:
	velocity = direction * speed_m_per_s * METRE
	if not velocity.is_zero_approx():
		rotation = velocity.angle()
		move_and_slide()


func distance_m(point: Vector2) -> float:
	return global_position.distance_to(point) / METRE
