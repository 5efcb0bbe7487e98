//! What the game measures, over all its enemies.

use super::FRAMES_PER_S;

#[derive(Default)]
pub struct Tally {
    pub target_switches: u64,
    pub state_switches: u64,
    /// Each enemy that has a target adds one a frame.
    pub target_frames: u64,
    pub player_target_frames: u64,
    pub chase_frames: u64,
    pub max_home_distance_m: f32,
    pub damage_dealt: f64,
    pub enemies_killed: u64,
}

impl Tally {
    pub fn metrics(&self) -> [(&'static str, f64); 7] {
        [
            ("target_switches", self.target_switches as f64),
            ("state_switches", self.state_switches as f64),
            ("player_target_share", self.player_target_frames as f64 / self.target_frames.max(1) as f64),
            ("max_home_distance_m", self.max_home_distance_m.into()),
            ("chase_s", self.chase_frames as f64 / FRAMES_PER_S as f64),
            ("damage_dealt", self.damage_dealt),
            ("enemies_killed", self.enemies_killed as f64),
        ]
    }
}
