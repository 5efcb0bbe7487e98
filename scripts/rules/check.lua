-- Checks the units that are on, and fires those that hold.

local clock = require("clock")
local failed_work = require("failed_work")
local host = require("host")
local moves = require("rules.moves")
local news = require("rules.news")
local perform = require("rules.perform")
local units = require("rules.units")

local check = {}

local NEVER = -1
local NOTHING = table.freeze({})

--- Whether it has had no turn yet: in this life or, if it has one in each fight, in this fight.
---@param agent Agent
---@param state UnitState
---@param settings UnitSettings
---@return boolean
local function is_fresh(agent, state, settings)
  if state.waits_from_s == NEVER then
    return true
  elseif settings.once or state.stage == "first" then
    return false
  elseif settings.once_per_fight then
    return state.waits_from_s < agent.vars.combat_since_s
  end
  return state.stage == "let_off"
end

--- When its wait is over. That is read now, and not when the unit fired, so an edit shows at once.
---@param agent Agent
---@param state UnitState
---@param settings UnitSettings
---@return number
local function ready_at_s(agent, state, settings)
  if is_fresh(agent, state, settings) then
    return 0
  elseif state.stage == "first" then
    return state.waits_from_s + (settings.first_wait_ms + state.spread * settings.first_spread_ms) / 1000
  end
  return (settings.once or settings.once_per_fight) and math.huge
    or state.waits_from_s + (settings.interval_ms + state.spread * settings.spread_ms) / 1000
end

--- The thinks that the host skipped would each have been one more failure.
---@param agent Agent
function check.age_for_dozing(agent)
  local dozed, thinks = agent.dozed, agent.plan.thinks
  for _, state in ipairs(dozed > 0 and agent.lists.active or NOTHING) do
    state.aged = state.failed_at == thinks and state.aged + dozed or state.aged
  end
end

--- Filled afresh for each row.
---@type RowInHand
local row = {} --[[@as any]]

--- The place of the first condition that does not hold, and has no alternative that does.
---@param agent Agent
---@param unit RuleUnit
---@param state UnitState
---@param method live.RulesPlanMethod
---@param heard table<number, any>? The events that have come. With none given, they count as holding.
---@return integer?
local function first_unmet(agent, unit, state, method, heard)
  local formulas, target, unmet = method.formulas, agent.plan.target, nil
  row.method, row.state, row.heard = method, state, heard
  for place, condition in ipairs(unit.conditions) do
    if unmet and not condition.is_alternative then
      break
    elseif unmet or not condition.is_alternative then
      row.condition = condition
      local is_waived = not heard and condition.definition.event
      local holds = is_waived or formulas[condition.formula](agent, target, condition.params, row)
      unmet = not holds and (unmet or place) or nil
    end
  end
  return unmet
end

--- A move gives way to one of higher priority, or to any once its own reasons have gone, if that could start.
---@param agent Agent
---@param book Book
---@param unit RuleUnit
---@param method live.RulesPlanMethod
---@param methods Methods
---@return boolean
local function may_move(agent, book, unit, method, methods)
  local mover = book.by_id[agent.plan.mover]
  if not mover then
    return true
  elseif not perform.may_stop_moving(agent, unit.id) or perform.obstacle(agent, unit.actions[1], methods) then
    return false
  elseif units.settings(unit, method).priority > units.settings(mover, method).priority then
    return true
  end
  local state = units.state_of(agent, mover.id)
  return state.fired_at_s < agent.now_s and first_unmet(agent, mover, state, method) ~= nil
end

---@param agent Agent
---@param state UnitState
---@param spread_ms number
---@param stage "first"|false
local function begin_wait(agent, state, spread_ms, stage)
  state.waits_from_s, state.spread, state.stage = agent.now_s, spread_ms > 0 and host.random() or 0, stage
end

---@param agent Agent
---@param book Book
---@param held HeldUnit
---@param method live.RulesPlanMethod
---@param methods Methods
local function fire(agent, book, held, method, methods)
  local unit, state, settings = held.unit, held.state, units.settings(held.unit, method)
  if unit.only_moves and not may_move(agent, book, unit, method, methods) then
    state.held, state.aged = "moving", state.aged + 1
    return
  end
  begin_wait(agent, state, settings.spread_ms, false)
  if settings.chance < 100 and host.random() * 100 >= settings.chance then
    state.held, state.aged = "chance", state.aged + 1
    return
  end

  state.held, state.aged, state.fired_at_s, state.lost_hp = false, 0, agent.now_s, agent.vars.lost_hp
  news.track(agent, unit, method, true)
  if unit.only_moves then
    moves.take_turn(agent, unit, held.event)
  else
    table.insert(agent.lists.run_list, { unit = unit.id, priority = held.priority, event = held.event })
  end
end

---@param a HeldUnit
---@param b HeldUnit
---@return boolean
local function goes_first(a, b)
  if a.priority ~= b.priority then
    return a.priority > b.priority
  end
  return a.unit.order < b.unit.order
end

--- Checks a unit whose wait is over.
---@param agent Agent
---@param unit RuleUnit
---@param state UnitState
---@param method live.RulesPlanMethod
---@return HeldUnit? held
---@return number next_s Until when checking again would change nothing, unless an input says otherwise.
local function check_one(agent, unit, state, method)
  local plan, settings, heard, event = agent.plan, units.settings(unit, method), NOTHING, 0
  local is_left_alone = agent.lists.failed_work[1]
    and (failed_work.is_left_alone(agent, unit.id, false) or failed_work.is_left_alone(agent, unit.id, plan.target))
  if is_left_alone then
    state.held = "failing"
    return nil, math.huge
  elseif unit.events[1] then
    heard, event = news.peek(agent, unit)
  end
  plan.event_in_hand = event
  local unmet = first_unmet(agent, unit, state, method, heard)
  plan.event_in_hand = 0
  if not unmet and settings.first_wait_ms + settings.first_spread_ms > 0 and is_fresh(agent, state, settings) then
    begin_wait(agent, state, settings.first_spread_ms, "first")
    state.held = false
    return nil, ready_at_s(agent, state, settings)
  end
  news.use_up(agent, heard)
  if unmet then
    state.held, state.aged, state.failed_at = unmet, state.aged + 1, plan.thinks
    return nil, (next(heard) or agent.lists.news[1]) and 0 or math.huge
  end
  return { unit = unit, state = state, priority = settings.priority + state.aged, event = event }, 0
end

--- No unit's conditions depend on another's being checked, so only those that hold need sorting.
---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
---@param methods Methods
---@param is_busy boolean Whether the run list has work.
function check.all(agent, book, method, methods, is_busy)
  -- The end of a fight is seen at once, or a new attacker could hide it.
  is_busy = is_busy and not agent.plan.has_left_combat
  if is_busy and not method.move_while_busy then
    return
  end
  local plan, holding, first_s = agent.plan, nil, math.huge
  for _, state in ipairs(agent.lists.active) do
    local unit = book.by_id[state.unit]
    local settings = units.settings(unit, method)
    local has_turn = state.on_at < plan.thinks
      and unit.id ~= plan.mover
      and unit.id ~= plan.name
      and (unit.only_moves or not is_busy)
    local next_s = has_turn and ready_at_s(agent, state, settings) or math.huge
    if clock.is_due(next_s, agent.now_s) then
      local held
      held, next_s = check_one(agent, unit, state, method)
      if held then
        holding = holding or {}
        table.insert(holding, held)
      end
    end
    first_s = math.min(first_s, next_s)
  end
  host.wake_at(plan.has_left_combat and 0 or first_s)
  plan.has_left_combat = false

  if holding then
    table.sort(holding, goes_first)
    for _, held in ipairs(holding) do
      fire(agent, book, held, method, methods)
    end
  end
end

--- The units that wait for the monster's death and hold, in their order.
---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
---@return HeldUnit[]
function check.last(agent, book, method)
  local holding = {}
  for _, state in ipairs(agent.lists.active) do
    local unit = book.by_id[state.unit]
    local settings = units.settings(unit, method)
    if unit.is_last and ready_at_s(agent, state, settings) < math.huge then
      local heard, event = news.peek(agent, unit)
      agent.plan.event_in_hand = event
      if not first_unmet(agent, unit, state, method, heard) and host.random() * 100 < settings.chance then
        table.insert(holding, { unit = unit, state = state, priority = settings.priority, event = event })
      end
    end
  end
  table.sort(holding, goes_first)
  return holding
end

return check
