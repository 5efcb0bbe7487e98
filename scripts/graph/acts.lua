-- The Acts of a graph's leaves. The first leaf that lasts is the Plan and has the main Act; any others run beside it.
-- A leaf's `count` is 0 until its Act starts, then 1 more than the Act's lane, and one of these once that has ended.

local actor = require("actor")
local beside = require("beside")
local plans = require("plans")
local stack = require("graph.stack")

local acts = {}

local SUCCEEDED, FAILED = -1, -2

---@param agent Agent
---@param frame Visit
---@return AgentAct?
local function act_of(agent, frame)
  if frame.count == 1 then
    return agent.act.name and agent.act.node == frame.node and agent.act.asked and agent.act or nil
  end
  for _, act in ipairs(agent.lists.beside) do
    if act.name and act.lane == frame.count - 1 and act.node == frame.node then
      return act --[[@as AgentAct]]
    end
  end
  return nil
end

--- Makes a leaf the Plan, unless another is.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return boolean is_plan
function acts.lead(think, node, frame)
  local agent = think.agent
  if agent.plan.name or agent.plan.guest or agent.act.name then
    return agent.plan.name == node.name and not agent.act.name and not agent.plan.guest
  end
  local path = nil
  if think.watched then
    path = {}
    for _, above in ipairs(think.frames) do
      path[#path + 1] = stack.is_under(think.frames, frame, above) and stack.name_of(above.node) or nil
    end
  end
  plans.start(agent, node.name, frame.target, "chosen", path and { path = path })
  return true
end

---@param frame Visit
---@return Status? outcome
function acts.outcome(frame)
  return frame.count == SUCCEEDED and "success" or frame.count == FAILED and "failure" or nil
end

---@param think Think
---@param node Behaviour
---@param frame Visit
---@param name string
---@return Status
function acts.start(think, node, frame, name)
  local agent = think.agent
  local act = acts.lead(think, node, frame) and agent.act or beside.add(agent, think.methods)
  act.node, frame.count = frame.node, act.lane + 1
  if actor.begin(agent, act, name, frame.target, "node", think.methods) then
    act.node, frame.count, think.steady_until_s = false, FAILED, 0
    return "failure"
  end
  return "running"
end

--- An Act that has gone without ending, as when another is forced in its place, has failed.
---@param agent Agent
---@param frame Visit
---@return Status
function acts.status(agent, frame)
  return acts.outcome(frame) or act_of(agent, frame) and "running" or "failure"
end

--- Ends what a leaf has of the Plan and the Acts.
---@param agent Agent
---@param frame Visit
---@param name string
---@param outcome string
function acts.release(agent, frame, name, outcome)
  local act = frame.count > 0 and act_of(agent, frame)
  if act then
    actor.stop(agent, act, "interrupted")
    act.node = false
  end
  if agent.plan.name == name and not agent.plan.guest and not (agent.act.name and agent.act.node) then
    plans.drop(agent, outcome)
  end
end

--- Keeps the outcome of `agent.act` for its leaf's next tick.
---@param agent Agent
---@param outcome string
function acts.note_end(agent, outcome)
  local act = agent.act
  for _, frame in ipairs(agent.lists.stack) do
    if frame.node == act.node and frame.count == act.lane + 1 then
      frame.count = outcome == "success" and SUCCEEDED or FAILED
    end
  end
  act.node = false
end

--- Wakes the leaves that are waiting for this event.
---@param agent Agent
---@param event Message
---@param method live.GraphPlanMethod
function acts.hear(agent, event, method)
  for _, frame in ipairs(agent.lists.stack) do
    local def = method.nodes[stack.name_of(frame.node)]
    frame.count = def and def.wait_for == event.name and SUCCEEDED or frame.count
  end
end

--- A leaf that is one of the game's Operates gives it its `args`.
---@param agent Agent
---@param args table<string, any>
---@param method live.GraphPlanMethod
---@return boolean is_known
function acts.add_arguments(agent, args, method)
  local def = method.nodes[stack.name_of(agent.act.node)]
  if not def or not def.args then
    return def ~= nil
  end
  local own, lacking = def.args(agent, agent.act.target)
  for name, value in next, own do
    args[name] = value
  end
  return not lacking
end

return acts
