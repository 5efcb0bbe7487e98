extends "../story.gd"
## Shows that a failed check reaches `cargo test`.


func test_fails() -> void:
	same(1, 2)
