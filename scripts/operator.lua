-- The Operator carries an Act out: it asks the game for each of its Operates in turn. While one is under way
-- the host does the waiting, and no script runs for it.

local host = require("host")
local places = require("places")
local reviewer = require("reviewer")

local operator = {}

operator.state = {
  act = {
    -- How far down the Act's list of Operates it has come.
    step = 0,
    step_mark = false,
    -- The ticket of the Operate that it is waiting for, or 0.
    waiting_for = 0,
  },
}

---@param agent Agent
---@param operate live.Operate
---@param methods Methods
---@return table<string, any>? args Nothing, if one of them is not known.
local function arguments(agent, operate, methods)
  local args, lacking = operate.args(agent, agent.act.target)
  -- Required here, because the kinds require this module.
  local add = operate.planned_args and require("planners")[methods.plan.kind].add_arguments
  return not lacking and (not add or add(agent, args, methods.plan)) and args or nil
end

--- Finds the Act's place again, since its list may have been edited.
---@param act AgentAct
---@param definition live.Act
---@return string? name The entry that it has come to, unless that has gone.
local function find_step(act, definition)
  local marks = places.marks(definition.operates)
  local step, is_there = places.find(marks, act.step, act.step_mark)
  act.step = is_there and step or step - 1
  act.step_mark = marks[act.step] or false
  return is_there and definition.operates[step] or nil
end

--- Asks for Operates until one has to be waited for, or the list ends.
---@param agent Agent
---@param methods Methods
function operator.advance(agent, methods)
  local act = agent.act
  local definition = act.name and methods.acts[act.name]
  if not definition or act.outcome then
    return
  end

  find_step(act, definition)
  while act.step < #definition.operates do
    act.step = act.step + 1
    act.step_mark = places.marks(definition.operates)[act.step]
    local operate = methods.operates[definition.operates[act.step]]
    if not operate.when or operate.when(agent, act.target) then
      local args = arguments(agent, operate, methods)
      local ticket = args and host.start_operate(operate.operate or operate.name, args, operate.timeout_s)
      if ticket and operate.waits then
        act.waiting_for = ticket
        reviewer.look_before(agent, "operate", operate.name, methods.review)
        return
      elseif not ticket and not operate.optional then
        act.outcome = args and "refused" or "failure"
        return
      end
    end
  end

  if definition.after == "finish" and not definition.lasts_s then
    act.outcome = "success"
  end
end

--- Takes the news that an Operate has ended.
---@param agent Agent
---@param message Message
---@param methods Methods
---@return string? name Its definition, if the Act was waiting for it.
function operator.settle(agent, message, methods)
  local act = agent.act
  local definition = act.name and methods.acts[act.name]
  if not definition or message.ticket ~= act.waiting_for then
    return nil
  end
  act.waiting_for = 0

  local operate = methods.operates[find_step(act, definition)]
  if message.outcome ~= "success" and not (operate and operate.optional) then
    act.outcome = message.outcome
  end
  return operate and operate.name or message.name
end

--- Begins a repeating Act's list again. Only a think does this, so Operates that end at once cannot spin.
---@param agent Agent
---@param methods Methods
function operator.repeat_if_idle(agent, methods)
  local act = agent.act
  if act.name and act.waiting_for == 0 and act.started_s < agent.now_s then
    local definition = methods.acts[act.name]
    if definition and definition.after == "repeat" then
      act.step, act.step_mark = 0, false
    end
    operator.advance(agent, methods)
  end
end

return operator
