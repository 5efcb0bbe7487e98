//! The sample games.
