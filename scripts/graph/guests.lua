-- Planners of other kinds, as leaves. One at a time has the Plan, and is told all that the Planner would tell it.

local actor = require("actor")
local notes = require("graph.notes")
local plans = require("plans")

local guests = {}

--- Asked for at each use, since the kinds are still loading when this file runs.
---@return table<string, PlannerKind>
local function kinds()
  return require("planners")
end

---@param method live.GraphPlanMethod
---@param name string
---@return live.PlanMethod?
function guests.method(method, name)
  for kind in next, kinds() do
    local own = type(method[kind]) == "table" and method[kind][name]
    if type(own) == "table" and own.kind == kind then
      return own
    end
  end
  return nil
end

--- Calls one of the running guest's functions, with its own PlanMethod after these arguments.
---@param agent Agent
---@param method live.GraphPlanMethod
---@param what string
---@param ... any
---@return any
function guests.tell(agent, method, what, ...)
  local own = agent.plan.guest and guests.method(method, agent.plan.guest)
  local listener = own and kinds()[own.kind][what]
  if not listener then
    return nil
  end
  local count, args = select("#", ...), { ... }
  args[count + 1] = own
  return listener(agent, unpack(args, 1, count + 1))
end

--- Tells of an event to each guest that has state, so that one which has been interrupted knows of it when it is back.
---@param agent Agent
---@param event Message
---@param source Memory?
---@param method live.GraphPlanMethod
function guests.hear(agent, event, source, method)
  for kind, definition in pairs(kinds()) do
    local all = definition.hear and method[kind]
    local own = type(all) == "table"
      and all[1]
      and all[notes.get(agent, false, false, "guest " .. kind) or agent.plan.guest]
    if own then
      definition.hear(agent, event, source, own)
    end
  end
end

--- A guest finds its state as it left it, unless another of its kind has run since. Then it starts as at birth.
---@param agent Agent
---@param name string
---@param kind string
function guests.welcome(agent, name, kind)
  local last = notes.get(agent, false, false, "guest " .. kind)
  notes.set(agent, false, false, "guest " .. kind, name)
  if last == name or not last then
    return
  end
  local state = kinds()[kind].state or {}
  for _, group in ipairs({ "plan", "vars" }) do
    for field, start in next, state[group] or {} do
      agent[group][field] = start
    end
  end
  for list in next, state.lists or {} do
    agent.lists[list] = {}
  end
end

--- Ends all that a guest is doing, if it is this frame's.
---@param think Think
---@param frame Visit
---@param outcome string
function guests.dismiss(think, frame, outcome)
  local agent = think.agent
  if frame.count == 1 and frame.node:match("%.planner%.(.*)$") == agent.plan.guest then
    plans.drop(agent, outcome)
    for _, act in ipairs(agent.lists.beside) do
      if act.kind ~= think.method.kind then
        actor.stop(agent, act --[[@as AgentAct]], "interrupted")
      end
    end
    agent.plan.guest = false
  end
end

return guests
