-- The parameters that conditions and actions have in common.

local params = {}

--- One of the game's own ids. The game's file may name them, under `ids`.
---@param name string
---@param set string? Left out: as `name`.
---@return Param
function params.id(name, set)
  return { name = name, type = "id", of = set or name }
end

params.cmp = { name = "cmp", type = "code", of = "cmp" }
params.n = { name = "n", type = "number" }
params.ms = { name = "ms", type = "ms" }
params.percent = { name = "percent", type = "percent" }
params.box = { name = "box", type = "box" }
params.label = { name = "label", type = "label" }
params.target_type = { name = "target_type", type = "code", of = "target_type" }

return params
