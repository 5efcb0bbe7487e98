---@type Operates
return { approach = { args = { target = { input = "target" } }, timeout_s = 3600 } }
