---@type EvaluateMethod
return {
  tunable = {
    { path = "observe.meters.thirst.rates.time.per_s", min = 0.002, max = 0.04 },
    { path = "observe.meters.fatigue.rates.time.per_s", min = 0.002, max = 0.04 },
    { path = "observe.events.theft.hearing_m", min = 2, max = 30 },
    { path = "plan.plans.work.weight", min = 0.06, max = 0.8 },
  },
  metrics = { "reports", "uses" },
}
