-- Units that only move. They are kept apart from the run list and never hold it up. One has its turn at a time.

local books = require("rules.books")
local clock = require("clock")
local host = require("host")
local perform = require("rules.perform")
local places = require("places")

local moves = {}

---@param plan AgentPlan
---@param unit RuleUnit
---@param count integer
local function count_started(plan, unit, count)
  plan.moves_started, plan.moves_mark = count, places.marks(unit.actions, "key")[count] or false
end

---@param agent Agent
---@param unit RuleUnit
---@param event integer
function moves.take_turn(agent, unit, event)
  agent.plan.mover_event = event
  agent.plan.mover, agent.plan.moves_started, agent.plan.move_free_s = unit.id, 0, agent.now_s
  if agent.watched then
    host.trace("plan", "move", { name = unit.id, why = { note = unit.row.note } })
  end
end

---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
---@param methods Methods
---@param must_wait boolean
function moves.work(agent, book, method, methods, must_wait)
  local plan, under_way = agent.plan, perform.moving(agent)
  local unit, owner = book.by_id[plan.mover], under_way and book.by_id[under_way.unit]
  if under_way and owner == unit and plan.moves_started > 0 then
    -- It stands still for the run list, and then makes the same move again.
    if must_wait and perform.may_stop_moving(agent, plan.name) and perform.stop_moving(agent) then
      count_started(plan, unit, plan.moves_started - 1)
    end
    return
  elseif under_way and owner and owner.only_moves then
    perform.stop_moving(agent)
  end

  -- A move that is part of another unit's work is left to finish.
  while unit and not must_wait and not perform.moving(agent) and perform.make_room(agent) do
    local action = unit.actions[plan.moves_started + 1]
    if not action then
      plan.mover = false
      host.wake_at(0)
      return
    elseif not clock.has_come(plan.move_free_s + action.delay_s, agent.now_s) then
      return
    end
    count_started(plan, unit, action.place)
    perform.action(agent, book, action, false, method, methods, plan.mover_event)
  end
end

--- A move whose target has been lost or replaced is made again, for the one that the monster has now.
---@param agent Agent
---@param book Book
---@param act AgentAct
---@param method live.RulesPlanMethod
---@param methods Methods
function moves.make_again(agent, book, act, method, methods)
  local plan, action = agent.plan, books.find_action(book, act.unit, act)
  if action and action.unit.id == plan.mover and plan.moves_started > 0 then
    count_started(plan, action.unit, plan.moves_started - 1)
    plan.move_free_s = agent.now_s - action.delay_s
  elseif action and plan.target and perform.make_room(agent) then
    perform.action(agent, book, action, false, method, methods, act.event_in_hand)
  end
end

--- A unit whose move has been edited starts again with what it says now.
---@param agent Agent
---@param book Book
function moves.fit(agent, book)
  local plan, under_way = agent.plan, perform.moving(agent)
  local unit = book.by_id[plan.mover]
  if under_way and under_way.unit == plan.mover then
    local action = books.find_action(book, under_way.unit, under_way)
    local is_same = action and action.key == under_way.key
    plan.moves_started = action and action.place - (is_same and 0 or 1) or 0
    if not is_same then
      perform.stop_moving(agent)
    end
  elseif unit then
    local place, is_there = places.find(places.marks(unit.actions, "key"), plan.moves_started, plan.moves_mark)
    plan.moves_started = is_there and place or place - 1
  end
  if unit then
    count_started(plan, unit, plan.moves_started)
  end
  plan.mover = unit and unit.only_moves and unit.id or false
end

return moves
