-- A villager knows its own bed, and everything else that can be used. It has two needs, and can be outraged.

---@type ObserveMethod
return {
  game = "village",
  body = "villager",

  senses = {
    eyes = { range_m = 15, kinds = "thief" },
    company = { range_m = 40, line_of_sight = false, kinds = "guard" },
  },
  kinds = {
    usable = { known = true },
    bed = { known_when = { mine = { input = "target.owner", is = { input = "self.id" } } } },
    thief = { when = { in_the_open = { input = "target.hidden", is = false } } },
    guard = {},
  },
  events = { theft = { hearing_m = 15 }, fight = { hearing_m = 14 } },

  meters = {
    thirst = { start = 0.4, rates = { time = 0.012 } },
    fatigue = { start = 0.3, rates = { time = 0.008 } },
    outrage = {
      rates = { time = -0.01 },
      adds = { theft = { event = "theft", amount = 1 }, has_told = { act = "report", amount = -1 } },
    },
  },
  forget_s = 30,
}
