-- The enemy senses heroes all round, without error.

---@type ObserveMethod
return {
  game = "dungeon",
  body = "enemy",
  life = "hp",

  senses = { all_round = { range_m = 20, attention = 32 } },
  kinds = { player = { properties = "hp" }, companion = { properties = "hp" } },
  -- A hit angers it, but does not show it an attacker whom it cannot sense.
  events = { hit = { reveals_source = false } },

  forget_s = 3,
  capacity = 48,
}
