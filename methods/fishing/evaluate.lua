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

  dials = {
    boldness = {
      low = "careful",
      high = "bold",
      moves = {
        { path = "plan.plans.big_fish.weight", low = 0.3, high = 2.2 },
        { path = "plan.plans.small_fish.weight", low = 1.4, high = 0.5 },
        { path = "plan.plans.gamble.weight", low = 0, high = 2.4 },
        { path = "plan.plans.protect_lead.weight", low = 1.6, high = 0 },
        { path = "retrieve.importance", low = 0.3, high = 2.5 },
        { path = "operates.wait_long.args.seconds", low = 10, high = 18 },
      },
    },
    skill = {
      low = "novice",
      high = "expert",
      moves = {
        { path = "observe.delay_s", low = 1.5, high = 0 },
        { path = "observe.senses.eyes.range_m", low = 18, high = 32 },
        { path = "observe.senses.eyes.attention", low = 6, high = 16 },
        { path = "observe.senses.eyes.error", low = 0.5, high = 0.05 },
        { path = "observe.senses.eyes.position_error_m", low = 5, high = 0.3 },
        { path = "operates.strike.args.delay_s", low = 0, high = 0.55 },
        { path = "operates.strike_late.args.delay_s", low = 0.4, high = 1.15 },
        { path = "operates.reel_fast.args.effort", low = 0.95, high = 0.6 },
        { path = "operates.reel_gently.args.effort", low = 0.8, high = 0.55 },
        { path = "plan.noise", low = 0.3, high = 0 },
        { path = "plan.switch_margin", low = 0.05, high = 0.35 },
      },
    },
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
