//! hotwit for Godot 4.
