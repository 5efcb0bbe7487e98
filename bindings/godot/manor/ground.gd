extends NavigationRegion3D
## Bakes its mesh as the scene starts, so that the walls can be moved about.


func _ready() -> void:
	bake_navigation_mesh(false)
