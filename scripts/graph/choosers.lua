-- Custom choosers. The one that a node names as its `chooser` is asked on every think.
-- A project adds its own in scripts/add/graph/choosers.lua.

---@type table<string, Chooser>
local choosers = {}

choosers.least_recent = {
  help = "Keeps to the running child. Otherwise takes the one that it has gone longest without choosing.",
  choose = function(agent, candidates, task)
    local best, oldest_s = candidates[1], math.huge
    for _, candidate in ipairs(candidates) do
      local chosen_at_s = task.recall("lasting", candidate.name) or -1
      if candidate.is_running then
        return candidate
      elseif chosen_at_s < oldest_s then
        best, oldest_s = candidate, chosen_at_s
      end
    end
    task.remember("lasting", best.name, agent.now_s)
    return best
  end,
}

return choosers
