-- Units that only move. They are kept apart from the run list and never hold it up. One has its turn at a time.

local host = require("host")
local perform = require("rules.perform")
local timers = require("rules.timers")

local moves = {}

---@param agent Agent
---@param unit RuleUnit
function moves.take_turn(agent, unit)
  agent.plan.mover, agent.plan.moves_started = unit.id, 0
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
    if must_wait and under_way.action == plan.moves_started and perform.stop_moving(agent) then
      plan.moves_started = plan.moves_started - 1
    end
    return
  elseif under_way and owner and owner.only_moves and owner.actions[under_way.action].delay_s == 0 then
    perform.stop_moving(agent)
  end

  -- A move that is part of another unit's work is left to finish.
  while unit and not must_wait and not perform.moving(agent) and perform.make_room(agent) do
    plan.moves_started = plan.moves_started + 1
    local action = unit.actions[plan.moves_started]
    if not action then
      plan.mover, plan.steady_until_s = false, 0
      return
    elseif action.delay_s > 0 then
      timers.set(agent, action, 0)
    else
      perform.action(agent, book, action, false, method, methods)
    end
  end
end

--- A unit whose move has been edited starts again with what it says now.
---@param agent Agent
---@param book Book
function moves.fit(agent, book)
  local plan, under_way = agent.plan, perform.moving(agent)
  local unit, owner = book.by_id[plan.mover], under_way and book.by_id[under_way.unit]
  local action = under_way and owner and owner.actions[under_way.action]
  if under_way and not (action and action.key == under_way.key) then
    perform.stop_moving(agent)
    plan.moves_started = 0
  end
  plan.mover = unit and unit.only_moves and unit.id or false
end

return moves
