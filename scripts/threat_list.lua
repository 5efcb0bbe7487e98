-- Who is at the top of the threat list. The host keeps the amounts.

local aggro = require("aggro")
local failed_work = require("failed_work")

local threat_list = {}

threat_list.state = { plan = { top_threat = false } }

---@param agent Agent
---@return Memory?
local function greatest_within_reach(agent)
  local greatest, most = nil, 0
  for _, memory in ipairs(agent.memory) do
    local threat = memory.id and aggro.threat_of(memory) or 0
    if threat > most and not failed_work.shuns(agent, memory) then
      greatest, most = memory, threat
    end
  end
  return greatest
end

--- The greatest threat, unless the one that was at the top is nearly as great. One that the agent has given up on comes last.
---@param agent Agent
---@return Memory?
function threat_list.top(agent)
  local top, held = aggro.top_threat(), agent.plan.top_threat
  local has_failed = agent.lists.failed_work[1]
  local other = top and has_failed and failed_work.shuns(agent, top) and greatest_within_reach(agent)
  top = other or top
  -- Without a margin, two level attackers would trade places on every blow.
  if top and held and held ~= top and not (has_failed and failed_work.shuns(agent, held)) then
    top = aggro.threat_of(top) <= aggro.threat_of(held) * (1 + agent.methods.observe.threat_margin) and held or top
  end
  agent.plan.top_threat = top or false
  return top
end

return threat_list
