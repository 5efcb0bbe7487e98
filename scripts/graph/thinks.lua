-- What one think has in hand. It is filled afresh each time, so none of it is the agent's state.

local host = require("host")

local thinks = {}

---@type any
local current = { serial = 0 }

---@return Think
function thinks.current()
  return current
end

---@param agent Agent
---@param retrieved Memory[]
---@param graph Graph
---@param methods Methods
---@return Think
function thinks.begin(agent, retrieved, graph, methods)
  local think = current
  think.agent, think.retrieved, think.graph, think.methods = agent, retrieved, graph, methods
  think.method, think.frames, think.root = graph.method, agent.lists.stack, graph.root
  think.now_s, think.watched, think.has_stimuli, think.has_had_effect = agent.now_s, agent.watched, false, false
  think.serial, think.steps, think.pushed, think.redirects = think.serial + 1, 0, 0, 0
  think.scope, think.displaced, think.unannounced, think.redirect, think.route = false, false, false, false, false
  think.resisting, think.blamed_depth, think.has_balked = false, 0, false
  agent.plan.is_thinking = true
  return think
end

--- Something has changed that conditions may read. They are asked again, and the next think is not skipped.
---@param think Think
function thinks.stir(think)
  think.serial = think.serial + 1
  host.wake_at(0)
end

return thinks
