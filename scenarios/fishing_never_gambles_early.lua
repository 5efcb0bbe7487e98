---@type Scenario
return {
  about = "However far behind it is, the angler keeps the gamble for the last minutes.",
  entities = {
    { id = 1, kind = "angler", mind = "fishing", pos = { 40, 0, 0 }, props = { lead_kg = -8, has_bite = false } },
    { id = 2, kind = "fish", pos = { 40, 0, 15 }, props = { size_kg = 9 } },
  },
  globals = { ["match.time_left_s"] = 240 },
  mindset = { memory = { { id = 2, age_s = 1 } } },
  never = { plan = "gamble" },
}
