-- Carries out one action, as an Act if it is one that the game sees.

local actor = require("actor")
local beside = require("beside")
local books = require("rules.books")
local failed_work = require("failed_work")
local host = require("host")
local operator = require("operator")
local targets = require("rules.targets")
local threat_list = require("threat_list")

local perform = {}

--- So many Acts may run beside the main one. A game that never says when they are done would pile them up.
local MOST_BESIDE = 32

--- Whether another Act can start, once the oldest has made way if it must. One that is new has yet to reach the game.
---@param agent Agent
---@return boolean
function perform.make_room(agent)
  beside.sweep(agent)
  local acts = agent.lists.beside
  if #acts < MOST_BESIDE then
    return true
  end
  host.warn(("%d Acts are under way, so the oldest makes way; does the game report them done?"):format(MOST_BESIDE))
  for _, act in ipairs(acts) do
    if not act.is_move and act.started_s < agent.now_s then
      return actor.stop(agent, act --[[@as AgentAct]], "interrupted")
    end
  end
  return false
end

--- The Act that moves the monster, if one is under way.
---@param agent Agent
---@return AgentAct?
function perform.moving(agent)
  for _, act in ipairs(agent.lists.beside) do
    if act.is_move and act.name then
      return act --[[@as AgentAct]]
    end
  end
  return nil
end

--- Whether the move that is under way lets a unit cut it short.
---@param agent Agent
---@param unit string|false
---@return boolean
function perform.may_stop_moving(agent, unit)
  local act = perform.moving(agent)
  return not act or actor.yields_to(agent.methods.acts[act.name], unit)
end

--- Why an action's Act would come to nothing if it began now.
---@param agent Agent
---@param action RuleAction
---@param methods Methods
---@return string?
function perform.obstacle(agent, action, methods)
  return action.act and actor.obstacle(agent, action.act, agent.plan.target, methods)
end

---@param agent Agent
---@return boolean is_still
function perform.stop_moving(agent)
  local act = perform.moving(agent)
  return not act or actor.stop(agent, act, "interrupted")
end

--- Between asking to die and being dead there is a frame or more.
---@param agent Agent
---@param book Book
---@return boolean
local function is_dying(agent, book)
  for _, act in ipairs(agent.lists.beside) do
    local action = act.name and books.find_action(book, act.unit, act)
    if action and action.definition.is_final then
      return true
    end
  end
  return false
end

---@param agent Agent
---@param action RuleAction
---@param reason string
local function skip(agent, action, reason)
  if agent.watched then
    host.trace("act", "refuse", { name = action.act, why = { reason = reason, unit = action.unit.id } })
  end
end

--- Asked first, so that the monster does not stand still for an Operate that cannot be asked for.
---@param agent Agent
---@param action RuleAction
---@param target Memory|"self"|false|nil
---@param method live.RulesPlanMethod
---@return boolean
local function lacks_argument(agent, action, target, method)
  local asked = host.begin_asking(true)
  local _, lacking = method.formulas[action.formula](agent, type(target) == "table" and target, action.params.args)
  -- What may yet come, such as a query's point, is for the Operator to wait for.
  if asked.errands then
    return false
  elseif lacking then
    operator.trace_lack(action.params.operate, asked)
    failed_work.note(agent, action.unit.id, false, agent.now_s)
  end
  return lacking ~= nil
end

--- By a target type's id: whether it picks the top of the threat list.
---@type table<integer|false, boolean>
local BY_THREAT = {}
local CURRENT = targets.current_target.id
for _, target_type in pairs(targets) do
  BY_THREAT[target_type.id] = target_type.goes_by_threat
end

---@param agent Agent
---@param book Book
---@param action RuleAction
---@param is_queued boolean Whether it is the main Act, which the run list waits for.
---@param method live.RulesPlanMethod
---@param methods Methods
local function do_action(agent, book, action, is_queued, method, methods)
  local definition, params = action.definition, action.params
  host.wake_at(0)
  if definition.perform then
    definition.perform(agent, params, book, method, methods, action)
  end
  if not action.act then
    return
  elseif params.skill and is_dying(agent, book) then
    return skip(agent, action, "dying")
  end
  local target = definition.aim and definition.aim(agent, params, book, method, methods)
  if params.target_type and not target then
    return skip(agent, action, "no_target")
  elseif action.formula and lacks_argument(agent, action, target, method) then
    return
  elseif definition.moves and perform.moving(agent) and perform.obstacle(agent, action, methods) then
    return skip(agent, action, "not_applicable")
  elseif definition.moves then
    perform.stop_moving(agent)
  end

  local act = is_queued and agent.act or beside.add(agent, methods)
  books.mark(act, action)
  act.unit, act.skill = action.unit.id, params.skill and tostring(params.skill) or false
  act.is_move, act.is_on_self = definition.moves == true, target == "self"
  local target_type = params.target_type or action.formula and CURRENT
  local is_by_threat = BY_THREAT[target_type or false] and not (target_type == CURRENT and agent.vars.target)
  act.goes_by_threat = is_by_threat and target and target == threat_list.top(agent) or false
  local why = agent.watched and { unit = act.unit } or nil
  actor.begin(agent, act, action.act, target ~= "self" and target --[[@as Memory]] or false, "action", methods, why)
end

---@param agent Agent
---@param book Book
---@param action RuleAction
---@param is_queued boolean
---@param method live.RulesPlanMethod
---@param methods Methods
---@param event integer The serial of the event that set its unit off, or 0.
function perform.action(agent, book, action, is_queued, method, methods, event)
  agent.plan.event_in_hand = event
  do_action(agent, book, action, is_queued, method, methods)
  agent.plan.event_in_hand = 0
end

return perform
