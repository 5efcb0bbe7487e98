-- It runs one query on each think, while the global `asks` is true. benches/command/query.rs has the same by hand.

---@type UtilityPlanMethod
return {
  kind = "utility",
  think_interval_s = 0,
  queries = {
    spot = {
      grid = { radius_m = 8.01, step_m = 1 },
      target_pos = "self.home",
      consider = {
        near = { input = "point.distance_m", from = 9, to = 0 },
        far = { input = "point.target_m", from = 0, to = 30, weight = 2 },
        ahead = { input = "point.angle_deg", from = 180, to = 0, weight = 0.5 },
        apart = { input = "point.ally_m", from = 0, to = 6, weight = 1.5 },
      },
      every_s = 0,
      switch_margin = 0,
    },
  },
  plans = {
    wait = {
      when = {
        ready = {
          any = {
            idle = { input = "asks", is = false },
            placed = { input = "query.spot.found", is = true },
          },
        },
      },
      expect = { { act = "wait" } },
    },
  },
}
