-- What may change: within a match by the lessons in plan.lua, and across matches by a designer's scores.

---@type EvaluateMethod
return {
  learning_rate = 0.12,
  -- Slow enough to stay off a lost cause for a while, and fast enough to try again before the match is out.
  drift_per_s = 0.004,

  tunable = {
    -- Character: what the angler wants.
    { path = "plan.plans.big_fish.weight", min = 0.2, max = 2.2 },
    { path = "plan.plans.small_fish.weight", min = 0.4, max = 1.6 },
    { path = "plan.plans.gamble.weight", min = 0, max = 2.4 },
    { path = "plan.plans.small_fish.consider.near.weight", min = 0, max = 3 },
    { path = "plan.switch_margin", min = 0, max = 0.5 },

    -- Attention: what it sees, and what comes to mind.
    { path = "observe.senses.eyes.range_m", min = 16, max = 32 },
    { path = "observe.senses.eyes.angle_deg", min = 50, max = 160 },
    { path = "retrieve.importance", min = 0, max = 3 },
    { path = "retrieve.recency", min = 0.2, max = 2.5 },

    -- Technique: patience, and a light or heavy hand.
    { path = "operates.wait_long.args.seconds", min = 4, max = 26 },
    { path = "operates.reel_gently.args.effort", min = 0.3, max = 0.8 },
    { path = "operates.reel_fast.args.effort", min = 0.3, max = 1 },
  },

  metrics = {
    "catches",
    "total_kg",
    "big_fish",
    "big_fish_share",
    "lost_fish",
    "casts",
    "drone_uses",
    "search_share",
    "plan_switches",
    "lead_kg",
  },
}
