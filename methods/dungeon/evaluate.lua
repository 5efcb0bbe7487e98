-- What a designer's scores may move. The ranges of each `_full_m` and its `_zero_m` do not overlap.

---@type EvaluateMethod
return {
  -- Players learn an enemy's habits, so the stock one keeps them.
  learning_rate = 0,
  drift_per_s = 0.05,

  tunable = {
    { path = "plan.think_interval_s", min = 0.1, max = 0.5 },
    { path = "plan.leash_full_m", min = 0, max = 6 },
    { path = "plan.leash_zero_m", min = 6, max = 30 },
    { path = "plan.chase_full_m", min = 1, max = 6 },
    { path = "plan.chase_zero_m", min = 6, max = 20 },
    { path = "plan.give_up_below", min = 0.02, max = 0.5 },
    { path = "plan.hit_boost", min = 0, max = 0.8 },
    { path = "plan.boost_decay_per_s", min = 0.02, max = 0.6 },
    { path = "plan.consider_m", min = 4, max = 20 },
    { path = "plan.player_priority", min = 0, max = 0.5 },
    { path = "plan.player_bias_max", min = 0, max = 1 },
    { path = "plan.gap_full_m", min = 0, max = 0.6 },
    { path = "plan.gap_zero_m", min = 0.6, max = 4 },
    { path = "plan.switch_margin", min = 0, max = 0.5 },
    { path = "plan.attack_range_m", min = 1.1, max = 2 },
    { path = "plan.attack_release_m", min = 0, max = 1 },
    { path = "plan.hard_leash_m", min = 8, max = 30 },
    { path = "plan.lose_target_m", min = 6, max = 20 },
    { path = "plan.lose_target_s", min = 0.3, max = 5 },
    { path = "plan.return_lock_s", min = 0.3, max = 4 },
    { path = "plan.soft_return_m", min = 4.5, max = 10 },
    { path = "plan.resume_above", min = 0.2, max = 0.9 },
    { path = "plan.home_scatter_m", min = 1, max = 3 },
    { path = "plan.arrive_m", min = 0.5, max = 1.5 },
  },

  dials = {
    boldness = {
      low = "careful",
      high = "bold",
      moves = {
        { path = "plan.chase_zero_m", low = 8, high = 18 },
        { path = "plan.leash_zero_m", low = 9, high = 26 },
        { path = "plan.hard_leash_m", low = 10, high = 28 },
        { path = "plan.lose_target_m", low = 10, high = 19 },
        { path = "plan.give_up_below", low = 0.3, high = 0.05 },
        { path = "plan.hit_boost", low = 0.1, high = 0.6 },
        { path = "plan.return_lock_s", low = 2.5, high = 0.5 },
      },
    },
    skill = {
      low = "novice",
      high = "expert",
      moves = {
        { path = "plan.think_interval_s", low = 0.5, high = 0.1 },
        { path = "observe.delay_s", low = 1, high = 0 },
        { path = "plan.attack_range_m", low = 2, high = 1.2 },
        { path = "plan.attack_release_m", low = 1, high = 0.2 },
        { path = "plan.switch_margin", low = 0, high = 0.25 },
        { path = "evaluate.learning_rate", low = 0, high = 0.2 },
      },
    },
  },

  metrics = {
    "target_switches",
    "state_switches",
    "player_target_share",
    "max_home_distance_m",
    "chase_s",
    "damage_dealt",
    "enemies_killed",
  },
}
