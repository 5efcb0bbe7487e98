-- Checks the units that are on, and fires those that hold.

local clock = require("clock")
local host = require("host")
local moves = require("rules.moves")
local news = require("rules.news")
local units = require("rules.units")

local check = {}

local NEVER = -1
local NOTHING = table.freeze({})
-- Keeps rounding from making eight frames of 25 ms fall short of 200.

--- When its interval is over. That is read now, and not when the unit fired, so an edit shows at once.
---@param agent Agent
---@param state UnitState
---@param settings UnitSettings
---@return number
local function ready_at_s(agent, state, settings)
  -- The unit that has itself ended the fight is not set off again by that.
  local is_let_off = agent.plan.has_left_combat and state.fired_at_s < agent.now_s and state.unit ~= agent.plan.name
  if state.waits_from_s == NEVER or (is_let_off and not settings.once) then
    return 0
  end
  return settings.once and math.huge
    or state.waits_from_s + (settings.interval_ms + state.spread * settings.spread_ms) / 1000
end

--- Until when a condition that does not hold will stay so, if nothing happens.
---@param agent Agent
---@param condition RuleCondition
---@return number
local function unmet_until_s(agent, condition)
  local steady = condition.definition.steady
  if type(steady) == "function" then
    return steady(agent, condition.params)
  end
  return steady and not agent.lists.news[1] and math.huge or 0
end

--- The thinks that the host skipped would each have been one more failure.
---@param agent Agent
function check.age_for_dozing(agent)
  local dozed, thinks = agent.dozed, agent.plan.thinks
  for _, state in ipairs(dozed > 0 and agent.lists.active or NOTHING) do
    state.aged = state.failed_at == thinks and state.aged + dozed or state.aged
  end
end

--- The place of the first condition that does not hold.
---@param agent Agent
---@param unit RuleUnit
---@param state UnitState
---@param method live.RulesPlanMethod
---@param heard table<number, boolean>? The events that have come. With none given, they count as holding.
---@return integer?
local function first_unmet(agent, unit, state, method, heard)
  for place, condition in ipairs(unit.conditions) do
    local holds = condition.definition.holds
    if holds and not holds(agent, condition.params, method, state, condition.key) then
      return place
    elseif not holds and heard and not heard[condition.key] then
      return place
    end
  end
  return nil
end

--- A move gives way to one of higher priority, or to any once its own reasons have gone.
---@param agent Agent
---@param book Book
---@param unit RuleUnit
---@param method live.RulesPlanMethod
---@return boolean
local function may_move(agent, book, unit, method)
  local mover = book.by_id[agent.plan.mover]
  if not mover or units.settings(unit, method).priority > units.settings(mover, method).priority then
    return true
  end
  local state = units.state_of(agent, mover.id)
  return state.fired_at_s < agent.now_s and first_unmet(agent, mover, state, method) ~= nil
end

---@param agent Agent
---@param state UnitState
---@param settings UnitSettings
local function begin_interval(agent, state, settings)
  state.waits_from_s, state.spread = agent.now_s, settings.spread_ms > 0 and host.random() or 0
end

---@param agent Agent
---@param book Book
---@param held HeldUnit
---@param method live.RulesPlanMethod
local function fire(agent, book, held, method)
  local unit, state, settings = held.unit, held.state, units.settings(held.unit, method)
  if unit.only_moves and not may_move(agent, book, unit, method) then
    state.held, state.aged = "moving", state.aged + 1
    return
  end
  begin_interval(agent, state, settings)
  if settings.chance < 100 and host.random() * 100 >= settings.chance then
    state.held, state.aged = "chance", state.aged + 1
    return
  end

  state.held, state.aged, state.fired_at_s, state.lost_hp = false, 0, agent.now_s, agent.vars.lost_hp
  news.track(agent, unit, method, true)
  if unit.only_moves then
    moves.take_turn(agent, unit)
  else
    table.insert(agent.lists.run_list, { unit = unit.id, priority = held.priority })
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

--- No unit's conditions depend on another's being checked, so only those that hold need sorting.
---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
---@param is_busy boolean Whether the run list has work.
function check.all(agent, book, method, is_busy)
  -- The end of a fight is seen at once, or a new attacker could hide it.
  is_busy = is_busy and not agent.plan.has_left_combat
  if is_busy and not method.move_while_busy then
    return
  end
  local plan, holding = agent.plan, nil
  for _, state in ipairs(agent.lists.active) do
    local unit = book.by_id[state.unit]
    local settings = units.settings(unit, method)
    local has_turn = state.on_at < plan.thinks
      and unit.id ~= plan.mover
      and unit.id ~= plan.name
      and (unit.only_moves or not is_busy)
    local next_s = has_turn and ready_at_s(agent, state, settings) or math.huge
    if clock.is_due(next_s, agent.now_s) then
      local unmet = first_unmet(agent, unit, state, method, unit.events[1] and news.take(agent, unit))
      if unmet then
        state.held, state.aged, state.failed_at = unmet, state.aged + 1, plan.thinks
        next_s = unmet_until_s(agent, unit.conditions[unmet])
      else
        holding = holding or {}
        table.insert(holding, { unit = unit, state = state, priority = settings.priority + state.aged })
      end
    end
    plan.steady_until_s = plan.has_left_combat and 0 or math.min(plan.steady_until_s, next_s)
  end
  plan.has_left_combat = false

  if holding then
    table.sort(holding, goes_first)
    for _, held in ipairs(holding) do
      fire(agent, book, held, method)
    end
  end
end

return check
