-- Which of a monster's units are on. Those that are off are in a list of their own, which no think goes through.

local host = require("host")

local units = {}

--- Keeps the rows of a list that pass a test, in their order.
---@generic Row
---@param rows Row[]
---@param keep fun(row: Row): any
function units.keep(rows, keep)
  local kept = 0
  for _, row in ipairs(rows) do
    if keep(row) then
      kept = kept + 1
      rows[kept] = row
    end
  end
  for place = #rows, kept + 1, -1 do
    rows[place] = nil
  end
end

--- As many as a monster may have rows.
local MOST_GONE = 2000

--- Units keep their state by id, even while an edit has taken them away. New ones start as they would at birth.
---@param agent Agent
---@param book Book
function units.fit(agent, book)
  local lists, known = agent.lists, {}
  for _, name in ipairs({ "active", "resting" }) do
    local present, gone = {}, {}
    for _, states in ipairs({ lists["gone_" .. name], lists[name] }) do
      for _, state in ipairs(states) do
        known[state.unit], state.held = true, false
        table.insert(book.by_id[state.unit] and present or gone, state)
      end
    end
    lists[name], lists["gone_" .. name] = present, { unpack(gone, math.max(1, #gone - MOST_GONE + 1)) }
  end
  for _, unit in ipairs(book.units) do
    if not known[unit.id] then
      local state = host.new_row("active")
      state.unit = unit.id
      table.insert(unit.row.active and lists.active or lists.resting, state)
    end
  end
end

--- For one that has become another monster.
---@param agent Agent
function units.forget_the_gone(agent)
  agent.lists.gone_active, agent.lists.gone_resting, agent.lists.gone_timers = {}, {}, {}
end

---@param agent Agent
---@param book Book
---@param label string
---@param is_on boolean
function units.switch(agent, book, label, is_on)
  local lists = agent.lists
  local from, to = is_on and lists.resting or lists.active, is_on and lists.active or lists.resting
  units.keep(from, function(state)
    local unit = book.by_id[state.unit]
    if unit.row.label ~= label then
      return true
    end
    state.on_at, state.held = agent.plan.thinks, false
    table.insert(to, state)
    if not is_on and unit.events[1] then
      units.keep(lists.news, function(item)
        return item.unit ~= unit.id
      end)
    end
    if not is_on and agent.plan.mover == unit.id then
      agent.plan.mover = false
    end
    return false
  end)
end

---@param agent Agent
---@param id string One of the monster's own, or one that has just gone.
---@return UnitState
function units.state_of(agent, id)
  for _, name in ipairs({ "active", "resting", "gone_active", "gone_resting" }) do
    for _, state in ipairs(agent.lists[name]) do
      if state.unit == id then
        return state
      end
    end
  end
  error("unit " .. id .. " has no state")
end

--- A unit's interval, priority and chance, as presets, tuning and lessons have left them.
---@param unit RuleUnit
---@param method live.RulesPlanMethod
---@return UnitSettings
function units.settings(unit, method)
  return method.units[unit.id] --[[@as UnitSettings]] or unit.row
end

return units
