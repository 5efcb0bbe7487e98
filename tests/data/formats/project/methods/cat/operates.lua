---@type Operates
return {
  go = { args = { pos = { input = "target.pos" } } },
  bite = { args = { target = { input = "target" } }, timeout_s = 2 },
  purr = { timeout_s = 1000 },
}
