---@type UtilityPlanMethod
return {
  kind = "utility",
  think_interval_s = 0.1,
  switch_margin = 0.1,
  death_act = "lie_down",
  plans = {
    hunt = {
      weight = 1,
      target = "mouse",
      consider = { near = { input = "target.distance_m", from = 30, to = 0 } },
      expect = {
        { act = "chase" },
        { act = "eat", review = "ate", on_miss = { lower = "plan.plans.hunt.weight" } },
      },
    },
    rest = { weight = 0.2, expect = { { act = "rest" } } },
  },
}
