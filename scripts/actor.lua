-- The Actor starts the Act that the Plan asks for, and decides when it is over or may be interrupted.

local clock = require("clock")
local faculty = require("faculty")
local follow_args = require("follow_args")
local host = require("host")
local operator = require("operator")
local reviewer = require("reviewer")

local actor = {}

actor.state = {
  act = {
    target = false,
    reason = false,
    started_s = 0,
    -- The Act that the Plan asked for. A hook may have put another in its place; a forced Act has none.
    asked = false,
    -- Set by the Operator when the Act's Operates have succeeded or failed.
    outcome = false,
  },
}

--- Starts an Act, and asks for its first Operates.
---@param agent Agent
---@param name string
---@param target Memory|false
---@param reason string
---@param methods Methods
---@param why table?
---@return boolean started
local function start(agent, name, target, reason, methods, why)
  why = why or agent.watched and { plan = agent.plan.name } or nil
  local allowed, allowed_target = host.start_act(name, target, reason, why)
  if allowed then
    local act = agent.act
    act.target, act.reason, act.started_s, act.asked = allowed_target, reason, agent.now_s, name
    act.outcome, act.step, act.step_mark, act.waiting_for = false, 0, false, 0
    act.aim, act.event_in_hand = false, agent.plan.event_in_hand
    follow_args.drop(agent, "lane", act.lane)
    reviewer.look_before(agent, "act", act.name, methods.review)
    if methods.faculties[1] then
      faculty.tell(agent, "act_started")
    end
    operator.advance(agent, methods)
  end
  return allowed
end

---@param agent Agent
---@param definition live.Act?
---@param target Memory|false
---@param methods Methods
---@return boolean
local function applies(agent, definition, target, methods)
  return definition ~= nil
    and (not definition.when or definition.when(agent, target))
    and not (methods.faculties[1] and faculty.tell(agent, "obstacle", definition, target))
end

--- Why an Act would come to nothing if it began now. A planner asks before it interrupts anything for one.
---@param agent Agent
---@param name string
---@param target Memory|false
---@param methods Methods
---@return "not_applicable"|"unknown_argument"|nil
function actor.obstacle(agent, name, target, methods)
  local definition = methods.acts[name]
  if not applies(agent, definition, target, methods) then
    return "not_applicable"
  end
  local first = methods.operates[definition.operates[1] or false]
  if first and not first.when and not first.optional then
    local asked = host.begin_asking(true)
    if select(2, first.args(agent, target)) then
      operator.trace_lack(first.operate or first.name, asked)
      return "unknown_argument"
    end
  end
  return nil
end

--- Whether an Act, a plan or a node lets a rival cut it short.
---@param definition live.Act|live.Plan|live.Node|nil
---@param rival string|false|nil
---@return boolean
function actor.yields_to(definition, rival)
  return not definition or definition.interruptible ~= false or table.find(definition.interrupted_by, rival) ~= nil
end

--- Starts an Act if it applies, as the main one or in a place from `beside.add`.
---@param agent Agent
---@param act AgentAct
---@param name string
---@param target Memory|false
---@param reason string
---@param methods Methods
---@param why table? More for the trace. Build it only if `agent.watched`.
---@return string? obstacle Why it could not start.
function actor.begin(agent, act, name, target, reason, methods, why)
  local held, definition, obstacle = agent.act, methods.acts[name], nil
  host.turn_to(act)
  if not applies(agent, definition, target, methods) then
    obstacle = "not_applicable"
  elseif not start(agent, name, target, reason, methods, why) then
    obstacle = "refused"
  end
  host.turn_to(held)
  return obstacle
end

---@param agent Agent
---@param outcome string
---@return string? outcome As the hooks left it; nothing if they keep the Act going.
local function finish(agent, outcome)
  local name = agent.act.name
  local final = host.end_act(outcome)
  if final then
    faculty.tell(agent, "act_ended", name, final)
    agent.act.outcome = false
    follow_args.drop(agent, "lane", agent.act.lane)
  end
  return final
end

--- Ends any of the agent's Acts, without a Review.
---@param agent Agent
---@param act AgentAct
---@param outcome string
---@return boolean has_ended Not if a hook keeps it going.
function actor.stop(agent, act, outcome)
  local held = agent.act
  host.turn_to(act)
  local has_ended = not act.name or finish(agent, outcome) ~= nil
  host.turn_to(held)
  return has_ended
end

--- Whether the running Act is over, and how. This is where an agent gives up.
---@param agent Agent
---@param definition live.Act?
---@return string?
local function judge(agent, definition)
  local act = agent.act
  local elapsed_s = agent.now_s - act.started_s + clock.HAIR
  if not definition then
    return "removed"
  elseif definition.done_when and definition.done_when(agent, act.target) then
    return "success"
  elseif act.outcome then
    return act.outcome --[[@as string]]
  elseif definition.fail_when and definition.fail_when(agent, act.target) then
    return "failure"
  elseif definition.lasts_s and elapsed_s >= definition.lasts_s and act.waiting_for ~= operator.HELD_UP then
    return "success"
  elseif definition.timeout_s and elapsed_s >= definition.timeout_s then
    return "timeout"
  end
  return nil
end

---@param act AgentAct|state.lists.beside
---@param definition live.Act
---@return number at_s
local function time_up_at(act, definition)
  return act.started_s + math.min(definition.lasts_s or math.huge, definition.timeout_s or math.huge)
end

--- Until when the agent sleeps in its Act, if it does.
---@param act AgentAct
---@param acts live.Acts
---@return number? until_s
function actor.asleep_until(act, acts)
  local definition = acts[act.name]
  local sleeps = definition and definition.sleeps and not act.outcome and act.waiting_for ~= operator.HELD_UP
  return sleeps and time_up_at(act, definition) or nil
end

--- Until when an Act needs no judging.
---@param act AgentAct|state.lists.beside
---@param acts live.Acts
---@return number until_s
function actor.steady_until(act, acts)
  local definition = acts[act.name]
  if not definition then
    return act.name and 0 or math.huge
  end
  local is_idle = definition.after == "repeat" and act.waiting_for == 0 or act.waiting_for == operator.HELD_UP
  if act.outcome or is_idle or definition.done_when or definition.fail_when then
    return 0
  end
  return time_up_at(act, definition)
end

---@param agent Agent
---@param acts live.Acts
---@return string? outcome
function actor.finish_if_over(agent, acts)
  local outcome = agent.act.name and judge(agent, acts[agent.act.name])
  return outcome and finish(agent, outcome) or nil
end

--- Interrupts the running Act for a plan, if it lets itself be interrupted.
---@param agent Agent
---@param plan string|false|nil
---@param acts live.Acts
---@return boolean clear
function actor.make_way(agent, plan, acts)
  local act = agent.act
  if not act.name then
    return true
  end
  return act.asked and actor.yields_to(acts[act.name], plan) and finish(agent, "interrupted") ~= nil
end

--- Starts the Act that the Plan asks for, unless it is running already.
---@param agent Agent
---@param wanted string?
---@param reason string?
---@param methods Methods
---@return string? obstacle Why it could not start.
function actor.act(agent, wanted, reason, methods)
  local act, target = agent.act, agent.plan.target
  if act.name and act.asked == wanted then
    act.target = act.target or target
  elseif actor.make_way(agent, agent.plan.name, methods.acts) and wanted then
    return actor.begin(agent, act, wanted, target, reason or "planned", methods)
  end
  return nil
end

--- Starts an Act that no Plan asked for. It runs until it is over.
---@param agent Agent
---@param name string
---@param target Memory?
---@param reason string
---@param methods Methods
function actor.force(agent, name, target, reason, methods)
  if start(agent, name, target or false, reason, methods) then
    agent.act.asked = false
  end
end

return actor
