-- A guard knows where the haystacks are, and grows suspicious of a thief by degrees.

local in_sight = { input = "target.age_s", at_most = 0 }

---@type ObserveMethod
return {
  game = "village",
  body = "guard",

  senses = {
    eyes = { range_m = 24, angle_deg = 160, kinds = "thief" },
    company = { range_m = 30, line_of_sight = false, kinds = "guard" },
  },
  kinds = {
    thief = { when = { in_the_open = { input = "target.hidden", is = false } } },
    haystack = { known = true },
    guard = {},
  },
  events = { noise = { hearing_m = 22 }, alarm = {}, report = {} },

  meters = {
    suspicion = {
      target = "thief",
      rates = {
        seen = {
          per_s = 0.9,
          when = { in_sight = in_sight },
          consider = {
            near = { input = "target.distance_m", from = 24, to = 4 },
            ahead = { input = "target.angle_deg", from = 80, to = 10, weight = 0.5 },
            lit = { input = "target.light", gate = true },
          },
        },
        fades = { per_s = -0.03, when = { out_of_sight = { none = { in_sight = in_sight } } } },
      },
      adds = { alarm = { event = "alarm", amount = 1 }, report = { event = "report", amount = 0.6 } },
      levels = { unaware = 0, suspicious = { at = 0.3, leaves_at = 0.1 }, alerted = { at = 0.95, leaves_at = 0.4 } },
    },
  },
  marks = { searched = { lasts_s = 40 } },
  forget_s = 20,
}
