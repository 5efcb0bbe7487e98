---@type ObserveMethod
return { game = "range", senses = { eyes = { range_m = 15 } }, kinds = { post = {} } }
