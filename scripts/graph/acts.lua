-- The Acts of a graph's leaves. The first leaf that lasts is the Plan and has the main Act; any others run beside it.
-- A leaf's `count` is 0 until its Act starts, then 1 more than the Act's lane, and one of these once that has ended.

local actor = require("actor")
local beside = require("beside")
local failed_work = require("failed_work")
local host = require("host")
local operator = require("operator")
local plans = require("plans")
local stack = require("graph.stack")

local acts = {}

--- The last is for an end that is a failure, and yet no sign that the work cannot be done.
local SUCCEEDED, FAILED, FELL_SHORT = -1, -2, -3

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
  return frame.count == SUCCEEDED and "success" or frame.count < SUCCEEDED and "failure" or nil
end

---@param frame Visit
---@return boolean
function acts.has_failed(frame)
  return frame.count == FAILED
end

--- Why a leaf's Act would come to nothing if it began now.
---@param think Think
---@param node Behaviour
---@param target Memory|false
---@return string? reason
---@return string? detail
function acts.obstacle(think, node, target)
  if node.def.act then
    return actor.obstacle(think.agent, node.def.act, target, think.methods)
  end
  local asked = host.begin_asking(true)
  if node.def.args and select(2, node.def.args(think.agent, target)) then
    operator.trace_lack(node.def.operate or node.def.raise or node.name, asked)
    return "unknown_argument", asked.argument or nil
  end
  return nil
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
    act.node, frame.count = false, FAILED
    host.wake_at(0)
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
    if frame.node == act.node and frame.count == act.lane + 1 and outcome ~= "target_lost" then
      frame.count = outcome == "success" and SUCCEEDED or failed_work.counts(act, outcome) and FAILED or FELL_SHORT
    end
  end
  act.node = false
end

local MOST_UNCLAIMED = 64

--- Wakes the leaves that are waiting for this event. If none is, one that starts in the next think may still claim it.
---@param agent Agent
---@param event Message
---@param method live.GraphPlanMethod
function acts.hear(agent, event, method)
  local is_claimed = false
  for _, frame in ipairs(agent.lists.stack) do
    local def = method.nodes[stack.name_of(frame.node)]
    if def and def.wait_for == event.name and frame.count == 0 then
      frame.count, is_claimed = SUCCEEDED, true
    end
  end
  if not is_claimed and #agent.lists.unclaimed_events < MOST_UNCLAIMED then
    table.insert(agent.lists.unclaimed_events, { event = event.name, is_late = false })
  end
end

--- For a leaf that begins to wait for an event.
---@param agent Agent
---@param frame Visit
---@param event string
function acts.claim(agent, frame, event)
  for place, row in ipairs(agent.lists.unclaimed_events) do
    if row.event == event then
      table.remove(agent.lists.unclaimed_events, place)
      frame.count = SUCCEEDED
      return
    end
  end
end

--- At the end of a think. If that has stopped between two leaves, the next one has the events too.
---@param think Think
function acts.drop_unclaimed(think)
  local all, last = think.agent.lists.unclaimed_events, think.frames[#think.frames]
  local is_between = not last or not think.graph.by_key[last.node].type.is_leaf
  for place = #all, 1, -1 do
    if is_between and not all[place].is_late then
      all[place].is_late = true
      host.wake_at(0)
    else
      table.remove(all, place)
    end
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
