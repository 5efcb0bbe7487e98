-- A guard's moods are states, and its suspicion moves it between them.

local function level(name)
  return { input = "meter.suspicion.level", is = name }
end

---@type GraphPlanMethod
return {
  kind = "graph",
  think_interval_s = 0.2,
  enemy = "thief",

  routes = { beat = { route = { input = "self.route" }, resume = "nearest" } },

  queries = {
    line_of_fire = {
      around = "target.pos",
      ring = { radius_m = 16, inner_m = 7, rings = 3, points = 20, height_m = 0 },
      when = {
        sees = { input = "point.sees_target", is = true },
        reachable = { input = "point.is_reachable", is = true },
      },
      consider = {
        short_walk = { input = "point.path_m", from = 40, to = 0, weight = 2 },
        in_range = { input = "point.target_m", from = 20, to = 8 },
        spread_out = { input = "point.ally_m", from = 0, to = 6, weight = 0.5 },
      },
      spacing_m = 3,
      fallback = "close_by",
    },
    close_by = {
      around = "target.pos",
      grid = { radius_m = 9, step_m = 3, height_m = 0 },
      when = { reachable = { input = "point.is_reachable", is = true } },
      consider = { near = { input = "point.target_m", from = 10, to = 0 } },
    },
  },

  nodes = {
    root = {
      children = { "patrol", "look_into_noise", "investigate", "raise_alarm", "fight", "search" },
      transitions = {
        heard = { from = { "patrol", "look_into_noise" }, to = "look_into_noise", event = "noise" },
        found_nothing = { from = "look_into_noise", to = "patrol", outcome = "any" },
        suspects = { from = { "patrol", "look_into_noise" }, to = "investigate", when = { now = level("suspicious") } },
        is_sure = {
          from = { "patrol", "look_into_noise", "investigate" },
          to = "raise_alarm",
          when = { now = level("alerted") },
          urgent = true,
        },
        has_shouted = { from = "raise_alarm", to = "fight", outcome = "any" },
        lost_him = { from = "fight", to = "search", when = { long = { input = "enemy.age_s", above = 7 } } },
        found_him = { from = "search", to = "fight", when = { now = { input = "enemy.age_s", below = 1 } } },
        calms_down = { from = { "investigate", "search" }, to = "patrol", when = { now = level("unaware") } },
      },
    },

    patrol = { act = "patrol" },
    look_into_noise = { act = "look_into_noise" },
    investigate = { act = "investigate", about = "thief", least_s = 3 },
    raise_alarm = { act = "raise_alarm", about = "thief" },

    fight = { about = "thief", least_s = 2, children = { "shoot", "find_line_of_fire", "look_around" } },
    shoot = {
      act = "shoot",
      enter_when = {
        seen = { input = "target.age_s", below = 0.5 },
        in_range = { input = "target.distance_m", below = 17 },
        clear = { input = "target.clear_shot", is = true },
      },
    },
    find_line_of_fire = {
      act = "find_line_of_fire",
      enter_when = { elsewhere = { input = "query.line_of_fire.distance_m", above = 1 } },
    },

    search = { children = { "prod_haystack", "look_around" } },
    prod_haystack = {
      act = "prod_haystack",
      about = "haystack",
      suits = { unsearched = { input = "target.mark.searched", is = false } },
      prefer = { near = { input = "target.distance_m", from = 50, to = 0 } },
    },
    look_around = { act = "look_around" },
  },
}
