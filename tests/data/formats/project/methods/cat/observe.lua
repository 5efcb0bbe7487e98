---@type ObserveMethod
return {
  game = "yard",
  body = "cat",
  life = "hp",
  senses = { eyes = { range_m = 20 } },
  kinds = { mouse = { estimated = "size_kg" } },
  events = { squeak = { hearing_m = 50 } },
}
