-- What an agent knows from birth, and never forgets. The host itself applies a noticed kind's `when`, to every sense.

local observer = require("observer")

---@type Faculty
local knowledge = {}

knowledge.state = {
  plan = { census = -1, counted_at_s = 0 },
  memory = { is_known = false },
}

--- A thing may come to meet `known_when` at any time, as when a bed changes hands.
local RECOUNT_S = 5

---@param agent Agent
---@param noticed live.NoticedKind
---@param method live.ObserveMethod
local function learn_of(agent, noticed, method)
  for _, memory in ipairs(observer.know(agent, noticed, method)) do
    memory.is_known = true
  end
end

--- It looks again whenever such a thing has come or gone, since a level may arrive after its agents.
function knowledge.observe(agent, methods)
  local method, plan, census, is_choosy = methods.observe, agent.plan, 0, false
  for _, noticed in ipairs(method.kinds) do
    if noticed.known or noticed.known_when then
      census, is_choosy = census + observer.census(noticed.name), is_choosy or noticed.known_when ~= false
    end
  end
  if census == plan.census and not (is_choosy and agent.now_s >= plan.counted_at_s + RECOUNT_S) then
    return
  end
  plan.census, plan.counted_at_s = census, agent.now_s
  for _, memory in ipairs(agent.memory) do
    -- One that has been removed stays known until the agent finds it missing.
    memory.is_known = memory.is_known and observer.standing(memory.id --[[@as EntityId]]) == "removed"
  end
  for _, noticed in ipairs(method.kinds) do
    if noticed.known or noticed.known_when then
      learn_of(agent, noticed, method)
    end
  end
end

function knowledge.keeps(_, _, memory)
  return memory.is_known
end

return knowledge
