-- Delayed actions. A timer blocks nothing, and fires even if its unit has since been switched off.

local books = require("rules.books")
local clock = require("clock")
local host = require("host")

local timers = {}

local MOST_TIMERS = 1024

---@param timer state.lists.timers
---@param action RuleAction
local function time(timer, action)
  books.mark(timer, action)
  timer.due_s = timer.set_at_s + (timer.repeats > 0 and action.params.gap_ms / 1000 or action.delay_s)
end

--- The list is kept in the order in which they are due.
---@param agent Agent
---@param timer state.lists.timers
local function insert(agent, timer)
  local all = agent.lists.timers
  local place = #all + 1
  while place > 1 and not clock.is_due(all[place - 1].due_s, timer.due_s) do
    place = place - 1
  end
  table.insert(all, place, timer)
  agent.plan.next_timer_s = all[1].due_s
end

---@param agent Agent
---@param action RuleAction
---@param repeats integer How many times it has been done already.
---@param event integer
function timers.set(agent, action, repeats, event)
  if #agent.lists.timers >= MOST_TIMERS then
    host.warn(
      ("unit %s is not given its timer, since %d are waiting; has it an interval?"):format(action.unit.id, MOST_TIMERS)
    )
    return
  end
  local timer = host.new_row("timers")
  timer.unit, timer.set_at_s, timer.repeats = action.unit.id, agent.now_s, repeats
  timer.event = event
  time(timer, action)
  insert(agent, timer)
end

---@param agent Agent
---@return boolean
function timers.is_one_due(agent)
  return clock.is_due(agent.plan.next_timer_s, agent.now_s)
end

---@param agent Agent
function timers.clear(agent)
  agent.lists.timers, agent.lists.gone_timers, agent.plan.next_timer_s = {}, {}, math.huge
end

--- Takes the one that is due first off the list.
---@param agent Agent
---@param book Book
---@return RuleAction action
---@return integer repeats
---@return integer event
function timers.take(agent, book)
  local all = agent.lists.timers
  local timer = table.remove(all, 1)
  agent.plan.next_timer_s = all[1] and all[1].due_s or math.huge
  return book.by_id[timer.unit].actions[timer.action], timer.repeats, timer.event
end

--- After an edit, a timer does what its action says now, after the delay that it has now. If that has gone, so has it.
--- One whose whole unit has gone waits for that to come back, until the fight ends.
---@param agent Agent
---@param book Book
function timers.fit(agent, book)
  local waiting, gone = agent.lists.timers, agent.lists.gone_timers
  for _, timer in ipairs(gone) do
    table.insert(waiting, timer)
  end
  timers.clear(agent)
  for _, timer in ipairs(waiting) do
    local action = books.find_action(book, timer.unit, timer)
    if action and (timer.repeats == 0 or timer.repeats < (action.params.count or 0)) then
      time(timer, action)
      insert(agent, timer)
    elseif not book.by_id[timer.unit] and #agent.lists.gone_timers < MOST_TIMERS then
      table.insert(agent.lists.gone_timers, timer)
    end
  end
end

return timers
