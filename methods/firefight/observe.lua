-- A soldier looks for enemies and vehicles. It goes on believing that an enemy is where it was last seen.

---@type ObserveMethod
return {
  game = "firefight",
  body = "soldier",
  life = "health",

  senses = {
    sight = { range_m = 24, faction = "other", kinds = "soldier" },
    nearby = { range_m = 12, kinds = "vehicle" },
  },
  kinds = { soldier = { properties = { "health", "leads" } }, vehicle = {} },
  events = { hit = {}, leader_died = { reveals_source = false } },

  delay_s = 0.3,
  forget_s = 30,
  forgets_missing = false,
}
