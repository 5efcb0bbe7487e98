---@type ObserveMethod
return {
  game = "village",
  body = "reeve",
  life = "hp",
  senses = { eyes = { range_m = 10 } },
  kinds = { thief = { when = { in_the_open = { input = "target.hidden", is = false } } } },
  forget_s = 3,
}
