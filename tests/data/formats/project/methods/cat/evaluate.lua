---@type EvaluateMethod
return {
  learning_rate = 0.15,
  drift_per_s = 0,
  tunable = { { path = "plan.plans.hunt.weight", min = 0, max = 2 } },
  metrics = { "meals" },
}
