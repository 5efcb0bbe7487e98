---@type Operates
return { wait = { timeout_s = 86400 } }
