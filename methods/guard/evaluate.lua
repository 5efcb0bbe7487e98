-- What a designer's scores may move: how often, how soon and how surely some of the rows fire.

---@type EvaluateMethod
return {
  learning_rate = 0,

  tunable = {
    { path = "plan.units.8002.interval_ms", min = 200, max = 3000 },
    { path = "plan.units.8004.interval_ms", min = 1000, max = 6000 },
    { path = "plan.units.8006.interval_ms", min = 1000, max = 6000 },
    { path = "plan.units.9003.interval_ms", min = 800, max = 4000 },
    { path = "plan.units.9006.chance", min = 0, max = 100 },
    { path = "plan.units.9007.chance", min = 0, max = 100 },
    { path = "plan.units.9103.interval_ms", min = 1000, max = 5000 },
    { path = "plan.units.9104.chance", min = 0, max = 100 },
    { path = "plan.units.9104.priority", min = 0, max = 20 },
    { path = "plan.units.9108.interval_ms", min = 2000, max = 12000 },
    { path = "plan.units.9204.interval_ms", min = 2000, max = 12000 },
  },

  metrics = { "damage_dealt", "casts", "raiders_downed", "monsters_killed", "flees", "boss_fight_s" },
}
