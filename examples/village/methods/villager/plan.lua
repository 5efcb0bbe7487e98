-- A villager works by day and sleeps by night, and leaves either for a need or a fright.

local night = { any = { late = { input = "hour", at_least = 21 }, early = { input = "hour", below = 6 } } }
local by_day = { day = { none = { night = night } } }

---@type UtilityPlanMethod
return {
  kind = "utility",
  think_interval_s = 0.4,

  routes = { furrow = { way = "to_and_fro" } },

  queries = {
    safety = {
      ring = { radius_m = 14, rings = 2, points = 12 },
      target_pos = "event.fight.pos",
      when = { reachable = { input = "point.is_reachable", is = true } },
      consider = {
        far = { input = "point.target_m", from = 0, to = 28, weight = 2 },
        unseen = { input = "point.sees_target", from = 1, to = 0 },
      },
    },
  },

  plans = {
    idle = { weight = 0.05, expect = { { act = "idle" } } },
    work = { weight = 0.2, when = by_day, expect = { { act = "hoe" } } },
    see_to_need = {
      target = "usable",
      when = by_day,
      interruptible = false,
      interrupted_by = { "flee", "report" },
      consider = {
        good = { input = "target.benefit", from = 0.1, to = 0.7, gate = true },
        near = { input = "target.distance_m", from = 120, to = 0 },
      },
      expect = { { act = "approach" }, { act = "use" } },
    },
    sleep = { target = "bed", when = { night = night }, expect = { { act = "approach" }, { act = "use" } } },
    report = {
      weight = 2,
      target = "guard",
      when = { outraged = { input = "meter.outrage", above = 0.5 } },
      consider = { near = { input = "target.distance_m", from = 80, to = 0 } },
      expect = { { act = "report" } },
    },
    flee = {
      weight = 3,
      when = { fight = { input = "event.fight.age_s", below = 1 } },
      interruptible = false,
      expect = { { act = "flee" } },
    },
  },
}
