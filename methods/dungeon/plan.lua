-- How angry the enemy gets, whom it goes for, and when it gives up.

---@type AggroPlanMethod
return {
  kind = "aggro",
  think_interval_s = 0.15,
  player = "player",
  companion = "companion",
  hit = "hit",
  death_act = "die",

  -- Aggro fades with the distance from home and with the distance to the target. Hits add to it for a while.
  leash_full_m = 2.5,
  leash_zero_m = 15,
  chase_full_m = 4,
  chase_zero_m = 11,
  give_up_below = 0.15,
  hit_boost = 0.25,
  boost_decay_per_s = 0.15,

  -- It takes the nearest hero, but an angry enemy will not be kept from the player by a companion at their side.
  consider_m = 10,
  player_priority = 0.05,
  player_bias_max = 0.35,
  gap_full_m = 0.2,
  gap_zero_m = 1.0,
  switch_margin = 0.1,

  attack_range_m = 1.5,
  attack_release_m = 0.5,

  -- Giving up, and going home.
  hard_leash_m = 16,
  lose_target_m = 14,
  lose_target_s = 1.5,
  return_lock_s = 1.2,
  soft_return_m = 6,
  resume_above = 0.5,
  home_scatter_m = 2,
  arrive_m = 1,

  -- When a blow misses, it closes in more before the next. That needs a `learning_rate` in evaluate.lua.
  expect = { { act = "attack", review = "hurt_target", on_miss = { lower = "plan.attack_range_m" } } },
}
