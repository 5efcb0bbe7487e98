-- What a designer's scores may move.

---@type EvaluateMethod
return {
  tunable = {
    { path = "observe.meters.suspicion.rates.seen.per_s", min = 0.1, max = 3 },
    { path = "observe.meters.suspicion.rates.fades.per_s", min = -0.2, max = -0.01 },
    { path = "observe.meters.suspicion.adds.report.amount", min = 0, max = 1 },
    { path = "observe.senses.eyes.range_m", min = 10, max = 30 },
    { path = "plan.nodes.root.transitions.lost_him.when.long.above", min = 2, max = 15 },
    { path = "plan.queries.line_of_fire.consider.short_walk.weight", min = 0, max = 5 },
  },
  metrics = { "alarm_s", "haystacks_prodded", "arrows_landed" },
}
