-- The run list: the units that have fired, each of which is the Plan in its turn.

local actor = require("actor")
local aggro = require("aggro")
local books = require("rules.books")
local clock = require("clock")
local perform = require("rules.perform")
local plans = require("plans")
local timers = require("rules.timers")
local units = require("rules.units")

local run_list = {}

---@param agent Agent
---@return boolean
function run_list.has_work(agent)
  return (agent.plan.name or agent.act.name or agent.lists.run_list[1]) and true or false
end

--- The unit that has itself ended the fight is not set off again by that.
---@param agent Agent
---@param states UnitState[]
local function let_off(agent, states)
  for _, state in ipairs(states) do
    if state.stage == "first" then
      state.waits_from_s, state.stage = -1, false
    elseif state.fired_at_s < agent.now_s and state.unit ~= agent.plan.name then
      state.stage = "let_off"
    end
  end
end

--- When the threat list has emptied, nothing that the fight set going may go on.
---@param agent Agent
---@param drops_plan boolean Not for a unit that has cleared the list itself, and has more to do.
function run_list.end_combat_if_over(agent, drops_plan)
  local plan, vars = agent.plan, agent.vars
  if not vars.in_combat or aggro.count_threats() > 0 then
    return
  end
  vars.in_combat, vars.target, plan.has_left_combat, plan.mover = false, false, true, false
  -- A unit that never got to run has not had its turn, even if that was its only one.
  for _, entry in ipairs(agent.lists.run_list) do
    units.state_of(agent, entry.unit).waits_from_s = -1
  end
  agent.lists.run_list = {}
  timers.clear(agent)
  perform.stop_moving(agent)
  if drops_plan then
    plans.drop(agent, "left_combat")
  end
  plan.target = false
  let_off(agent, agent.lists.active)
  let_off(agent, agent.lists.resting)
end

---@param agent Agent
---@param book Book
---@param action RuleAction
---@param repeats integer How many times it has been done already.
---@param method live.RulesPlanMethod
---@param methods Methods
---@param event integer
local function do_unqueued(agent, book, action, repeats, method, methods, event)
  perform.action(agent, book, action, false, method, methods, event)
  if action.params.gap_ms and repeats + 1 < (action.params.count or 1) then
    timers.set(agent, action, repeats + 1, event)
  end
end

---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
---@param methods Methods
function run_list.fire_timers(agent, book, method, methods)
  -- A repeat with no gap is due at once, so only as many fire as there were.
  for _ = 1, timers.is_one_due(agent) and #agent.lists.timers or 0 do
    if not timers.is_one_due(agent) or not perform.make_room(agent) then
      return
    end
    local action, repeats, event = timers.take(agent, book)
    do_unqueued(agent, book, action, repeats, method, methods, event)
    run_list.end_combat_if_over(agent, true)
  end
end

--- Takes the running unit one action further.
---@param agent Agent
---@param book Book
---@param unit RuleUnit
---@param method live.RulesPlanMethod
---@param methods Methods
---@return boolean goes_on Not if it has to wait.
local function step(agent, book, unit, method, methods)
  local plan = agent.plan
  if plan.repeats > 0 then
    if clock.is_due(plan.repeat_at_s, agent.now_s) then
      plan.repeats = plan.repeats - 1
      perform.action(agent, book, unit.actions[plan.action], true, method, methods, plan.unit_event)
    end
    return false
  end

  local action = unit.actions[plan.action + 1]
  if not action then
    plans.drop(agent, "success")
    return true
  elseif action.act and not perform.make_room(agent) then
    return false
  end
  books.mark(plan, action)
  if action.delay_s > 0 then
    timers.set(agent, action, 0, plan.unit_event)
  elseif action.is_queued then
    perform.action(agent, book, action, true, method, methods, plan.unit_event)
    plan.repeats = agent.act.name and math.max(0, (action.params.count or 1) - 1) or 0
  else
    do_unqueued(agent, book, action, 0, method, methods, plan.unit_event)
    run_list.end_combat_if_over(agent, false)
  end
  return true
end

---@param agent Agent
---@param book Book
local function start_next(agent, book)
  local plan, entry = agent.plan, table.remove(agent.lists.run_list, 1)
  local note = book.by_id[entry.unit].row.note
  local why = agent.watched and { note = note, priority = entry.priority, again = plan.last_unit == entry.unit } or nil
  plans.start(agent, entry.unit, false, "conditions_hold", why)
  plan.action, plan.repeats, plan.last_unit, plan.unit_event = 0, 0, entry.unit, entry.event
end

--- Does the list in order, until it is empty or a queued cast is under way.
---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
---@param methods Methods
function run_list.work(agent, book, method, methods)
  while not agent.act.name do
    local running = agent.plan.name
    if running and not book.by_id[running] then
      plans.drop(agent, "removed")
    elseif running and not step(agent, book, book.by_id[running], method, methods) then
      return
    elseif not running and agent.lists.run_list[1] then
      start_next(agent, book)
    elseif not running then
      return
    end
  end
end

--- Until when the run list and the timers will do nothing.
---@param agent Agent
---@return number until_s
function run_list.steady_until(agent)
  local plan = agent.plan
  if agent.act.name or not run_list.has_work(agent) then
    return plan.next_timer_s
  end
  return plan.repeats > 0 and math.min(plan.next_timer_s, plan.repeat_at_s) or 0
end

--- The gap before a queued cast is repeated counts from its end.
---@param agent Agent
---@param book Book
function run_list.act_ended(agent, book)
  local plan = agent.plan
  if agent.act.lane == 0 and plan.name and plan.repeats > 0 then
    plan.repeat_at_s = agent.now_s + book.by_id[plan.name].actions[plan.action].params.gap_ms / 1000
  end
end

--- After an edit, nothing goes on that its row no longer asks for.
---@param agent Agent
---@param book Book
function run_list.fit(agent, book)
  local plan = agent.plan
  timers.fit(agent, book)
  units.keep(agent.lists.run_list, function(entry)
    if not book.by_id[entry.unit] then
      -- It has not had its turn, should it come back.
      units.state_of(agent, entry.unit).waits_from_s = -1
    end
    return book.by_id[entry.unit]
  end)
  for _, act in ipairs(agent.lists.beside) do
    local action = act.name and books.find_action(book, act.unit, act)
    if action then
      books.mark(act, action)
    elseif act.name and act.unit then
      actor.stop(agent, act --[[@as AgentAct]], "removed")
    end
  end

  if plan.name and not book.by_id[plan.name] then
    plans.drop(agent, "removed")
  elseif plan.name and plan.action > 0 then
    local action = books.find_action(book, plan.name, plan)
    if action then
      books.mark(plan, action)
      plan.repeats = math.min(plan.repeats, math.max(0, (action.params.count or 1) - 1))
    else
      -- It goes on with whatever has taken the place of the action that it was at.
      plan.action, plan.repeats = plan.action - 1, 0
      if agent.act.asked then
        actor.stop(agent, agent.act, "removed")
      end
    end
  end
end

return run_list
