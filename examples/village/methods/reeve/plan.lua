-- The boss. He fences, then keeps his distance and throws firepots, and at the last goes berserk.

---@type GraphPlanMethod
return {
  kind = "graph",
  think_interval_s = 0.2,

  queries = {
    throwing_place = {
      around = "target.pos",
      ring = { radius_m = 6, points = 12 },
      when = { reachable = { input = "point.is_reachable", is = true } },
      consider = {
        near_home = { input = "point.distance_m", args = { to = { input = "self.home" } }, from = 15, to = 0 },
      },
    },
  },

  nodes = {
    root = { children = { "phases", "brood" } },
    brood = { act = "brood" },

    phases = {
      about = "thief",
      children = { "fence", "bombard", "frenzy" },
      transitions = {
        bloodied = { from = "fence", to = "bombard", when = { hurt = { input = "self.hp", below = 0.66 } } },
        desperate = { from = "bombard", to = "frenzy", when = { hurt = { input = "self.hp", below = 0.33 } } },
      },
    },
    fence = { act = "slash" },
    bombard = { act = "throw_firepot", least_s = 6 },
    frenzy = { act = "flurry" },
  },
}
