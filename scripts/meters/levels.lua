-- A meter's levels, and when it will next change from one to another.

local levels = {}

--- The value at which a level is reached.
---@param meter live.Meter
---@param name string|false
---@return number
function levels.floor(meter, name)
  return name and meter.levels[name] and meter.levels[name].at or -math.huge
end

--- The level that a meter has if it starts at a value.
---@param meter live.Meter
---@param value number
---@return string|false
function levels.of(meter, value)
  ---@type string|false
  local found = false
  for _, level in ipairs(meter.levels) do
    found = level.at <= value and level.at > levels.floor(meter, found) and level.name or found
  end
  return found
end

---@param meter live.Meter
---@param floor number
---@return live.MeterLevel? above
---@return live.MeterLevel? below
local function neighbours(meter, floor)
  local above, below = nil, nil
  for _, level in ipairs(meter.levels) do
    if level.at > floor and (not above or level.at < above.at) then
      above = level
    elseif level.at < floor and (not below or level.at > below.at) then
      below = level
    end
  end
  return above, below
end

--- Whether a meter that is just at the value where a level ends is still in it.
---@param level live.MeterLevel
---@param per_s number
---@return boolean
local function holds_at_the_edge(level, per_s)
  return (level.leaves_at or level.at) == level.at and per_s >= 0
end

---@param meter live.Meter
---@param row state.lists.meters
---@return number at_s Endless if it never will.
---@return number value What it is then.
---@return string|false level
function levels.next_change(meter, row)
  local value, per_s, current = row.value, row.per_s, row.level and meter.levels[row.level]
  if row.level and not current then
    return row.at_s, value, levels.of(meter, value)
  end
  local above, below = neighbours(meter, levels.floor(meter, row.level))
  local lower = below and below.name or false
  local leaves_at = current and current.at > meter.min and (current.leaves_at or current.at) or -math.huge
  local may_stay = above and (above.leaves_at or above.at) < above.at or per_s >= 0
  if above and (value > above.at or value == above.at and may_stay) then
    return row.at_s, value, above.name
  elseif current and (value < leaves_at or value == leaves_at and not holds_at_the_edge(current, per_s)) then
    return row.at_s, value, lower
  elseif above and per_s > 0 and above.at <= meter.max then
    return row.at_s + (above.at - value) / per_s, above.at, above.name
  elseif per_s < 0 and leaves_at >= meter.min then
    return row.at_s + (leaves_at - value) / per_s, leaves_at, lower
  end
  return math.huge, value, row.level
end

return levels
