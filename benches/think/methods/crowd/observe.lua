---@type ObserveMethod
return {
  game = "field",
  senses = { eyes = { range_m = 15, angle_deg = 180, attention = 8 } },
  kinds = { thing = { consider = { size = { input = "target.size", to = 10 } } } },
  capacity = 16,
}
