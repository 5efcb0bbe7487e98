-- Inputs that are true or false, and may take arguments. Each is the input `test.NAME`, which a node's `tests` says in short.
-- A project adds its own in scripts/add/graph/tests.lua.

local observer = require("observer")

---@type table<string, Test>
local tests = {}

tests.clear_shot = {
  help = "The same as `target.clear_shot`.",
  holds = function(agent, _, target)
    return target and observer.has_clear_shot(agent, target)
  end,
}

tests.outnumbered = {
  help = "More of other factions than of its own are within `range_m`, counting itself.",
  params = { range_m = { type = "number", default = 15 } },
  steady = true,
  holds = function(_, p)
    local others = observer.count({ range_m = p.range_m, faction = "other" })
    return others > 1 + observer.count({ range_m = p.range_m, faction = "own" })
  end,
}

return tests
