-- The six plans of think_reference.lua.
local plans = {}
for i = 1, 6 do
  plans["plan_" .. i] = {
    weight = 1 + i * 0.1,
    target = "thing",
    consider = {
      size = { input = "target.size", from = 0, to = 4 + i, weight = 1 },
      distance = { input = "target.distance_m", from = 14 + i, to = 0, weight = 0.7 },
      age = { input = "target.age_s", from = 2 + i, to = 0, weight = 0.3 },
    },
    expect = { { act = "approach" } },
  }
end

---@type UtilityPlanMethod
return { kind = "utility", think_interval_s = 0, plans = plans }
