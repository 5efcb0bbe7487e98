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

--- Units whose id remains keep their state. New ones start as they would at birth.
---@param agent Agent
---@param book Book
function units.fit(agent, book)
  local lists, known = agent.lists, {}
  for _, states in ipairs({ lists.active, lists.resting }) do
    units.keep(states, function(state)
      known[state.unit], state.held = true, false
      return book.by_id[state.unit]
    end)
  end
  for _, unit in ipairs(book.units) do
    if not known[unit.id] then
      local state = host.new_row("active")
      state.unit = unit.id
      table.insert(unit.row.active and lists.active or lists.resting, state)
    end
  end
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
---@param id string One of the monster's own.
---@return UnitState
function units.state_of(agent, id)
  for _, states in ipairs({ agent.lists.active, agent.lists.resting }) do
    for _, state in ipairs(states) do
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
