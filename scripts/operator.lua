-- The Operator carries an Act out: it asks the game for each of its Operates in turn. While one is under way
-- the host does the waiting, and no script runs for it.

local faculty = require("faculty")
local follow_args = require("follow_args")
local host = require("host")
local places = require("places")
local reviewer = require("reviewer")

local operator = {}

--- An Act's `waiting_for` while it waits for something other than an Operate, such as a slot. Each think then tries again.
local HELD_UP = -1
operator.HELD_UP = HELD_UP

operator.state = {
  act = {
    -- How far down the Act's list of Operates it has come.
    step = 0,
    step_mark = false,
    -- The ticket of the Operate that it is waiting for, or 0.
    waiting_for = 0,
    -- What an Operate under way was given of its target, which was alive then: the "entity" itself, or a "belief" about it.
    aim = false,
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

--- Reads an Operate's arguments as they are now, with the event in hand that the Act began with.
---@param agent Agent
---@param operate live.Operate
---@param methods Methods
---@param is_trial boolean? It draws no random number for them.
---@return table<string, any>? args
---@return Asked
local function read(agent, operate, methods, is_trial)
  local plan, asked = agent.plan, host.begin_asking(is_trial)
  local in_hand = plan.event_in_hand
  plan.event_in_hand = agent.act.event_in_hand
  local args = arguments(agent, operate, methods)
  plan.event_in_hand = in_hand
  return args, asked
end

--- Tells the trace which argument has kept an Operate from being asked for.
---@param name string
---@param asked Asked
function operator.trace_lack(name, asked)
  local why = { reason = "unknown_argument", argument = asked.argument or nil, input = asked.input or nil }
  host.trace("operate", "refuse", { name = name, why = why })
end

--- Whether each argument that has to be waited for, such as a query's point, has come.
---@param agent Agent
---@param errands Errand[]|false
---@return boolean
local function are_ready(agent, errands)
  local is_ready = true
  for _, errand in ipairs(errands or {}) do
    is_ready = (not errand.input.is_ready or errand.input.is_ready(agent, agent.act.target, errand.each)) and is_ready
  end
  return is_ready
end

---@param agent Agent
---@param operate live.Operate
---@param until_s number?
---@param methods Methods
---@return integer? ticket
---@return "refused"|"failure"|"held_up" outcome What it comes to, if there is no ticket.
local function ask(agent, operate, until_s, methods)
  local act, name = agent.act, operate.operate or operate.name
  local args, asked = read(agent, operate, methods)
  local errands = asked.errands
  if errands and not are_ready(agent, errands) then
    return nil, "held_up"
  end
  asked.argument = asked.argument or asked.follows and follow_args.of_the_removed(asked.follows)
  if not args or asked.argument then
    operator.trace_lack(name, asked)
    return nil, "failure"
  end
  local aim, follows = act.target and (args.target == act.target and "entity" or asked.aim), asked.follows
  local ticket = host.start_operate(name, args, until_s and math.max(0, until_s - agent.now_s) or operate.timeout_s)
  if ticket and follows then
    follow_args.add(agent, operate.name, ticket, until_s or agent.now_s + operate.timeout_s, follows)
  end
  if ticket and errands then
    for _, errand in ipairs(errands) do
      errand.input.given(agent, act.target, errand.each, ticket)
    end
  end
  if ticket and aim and act.target.alive and act.aim ~= "entity" then
    act.aim = aim
  end
  return ticket, "refused"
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

---@param agent Agent
---@param definition live.Act
---@param methods Methods
---@param is_at_the_end boolean
---@return boolean
local function is_held_up(agent, definition, methods, is_at_the_end)
  if methods.faculties[1] and faculty.tell(agent, "holds_up", definition, is_at_the_end) then
    agent.act.waiting_for = HELD_UP
    return true
  end
  return false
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
    if is_held_up(agent, definition, methods, false) then
      return
    end
    act.step = act.step + 1
    act.step_mark = places.marks(definition.operates)[act.step]
    local operate = methods.operates[definition.operates[act.step]]
    if not operate.when or operate.when(agent, act.target) then
      local ticket, outcome = ask(agent, operate, nil, methods)
      if ticket and operate.waits then
        act.waiting_for = ticket
        reviewer.look_before(agent, "operate", operate.name, methods.review)
        return
      elseif outcome == "held_up" then
        act.step, act.waiting_for = act.step - 1, HELD_UP
        act.step_mark = places.marks(definition.operates)[act.step]
        return
      elseif not ticket and not operate.optional then
        act.outcome = outcome
        return
      end
    end
  end

  if not is_held_up(agent, definition, methods, true) and definition.after == "finish" and not definition.lasts_s then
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
  follow_args.drop(agent, "ticket", message.ticket)
  if not definition or message.ticket ~= act.waiting_for then
    return nil
  end
  act.waiting_for, act.aim = 0, false

  local operate = methods.operates[find_step(act, definition)]
  if message.outcome ~= "success" and not (operate and operate.optional) then
    act.outcome = message.outcome
  end
  return operate and operate.name or message.name
end

--- Cancels an Operate, and asks for it with the arguments that it would have now.
---@param agent Agent
---@param row state.lists.follow_args
---@param methods Methods
local function ask_anew(agent, row, methods)
  local act, operate = agent.act, methods.operates[row.operate]
  host.cancel_operate(row.ticket, "followed")
  follow_args.drop(agent, "ticket", row.ticket)
  local ticket, outcome = ask(agent, operate, row.until_s, methods)
  if act.waiting_for == row.ticket then
    act.waiting_for = ticket or 0
    act.outcome = not ticket and not operate.optional and outcome
  end
end

--- Asks anew for each of the Act's Operates that follows a position which has moved.
---@param agent Agent
---@param methods Methods
function operator.follow(agent, methods)
  local act = agent.act
  if not act.name then
    return follow_args.drop(agent, "lane", act.lane)
  end
  local seen_to = nil
  for _, row in ipairs(table.clone(agent.lists.follow_args)) do
    local operate = not row.entity and row.lane == act.lane and row.ticket ~= seen_to and methods.operates[row.operate]
    if operate and not act.outcome then
      local args, asked = read(agent, operate, methods, true)
      if args and follow_args.has_moved(row, asked.follows) and are_ready(agent, asked.errands) then
        seen_to = row.ticket
        ask_anew(agent, row, methods)
      end
    end
  end
end

--- Goes on with an Act that is held up, or begins a repeating Act's list again. Only a think does this, so Operates that
--- end at once cannot spin.
---@param agent Agent
---@param methods Methods
function operator.repeat_if_idle(agent, methods)
  local act = agent.act
  if act.name and act.waiting_for == HELD_UP then
    act.waiting_for = 0
    operator.advance(agent, methods)
  elseif act.name and act.waiting_for == 0 and act.started_s < agent.now_s then
    local definition = methods.acts[act.name]
    if definition and definition.after == "repeat" then
      act.step, act.step_mark = 0, false
    end
    operator.advance(agent, methods)
  end
end

return operator
