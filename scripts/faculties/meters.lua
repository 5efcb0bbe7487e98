-- Meters: numbers that rise and fall in game time. One is a straight line from where its rate last changed, so its value
-- and the moments at which it changes level do not depend on how often the agent thinks.

local clock = require("clock")
local host = require("host")
local levels = require("meters.levels")

---@class Meters: Faculty
local meters = {}

meters.state = {
  lists = {
    -- It was at `value` at `at_s`, and has moved by `per_s` since, as far as `stops_at`.
    meters = {
      meter = false,
      has_target = false,
      target = false,
      value = 0,
      at_s = 0,
      per_s = 0,
      stops_at = 0,
      level = false,
      level_at_s = 0,
    },
  },
}

--- Between two thinks. Rates that turn about at a level with next to no hysteresis would cross it without end.
local MOST_CROSSINGS = 64

---@param meter live.Meter
---@return number
local function start_of(meter)
  return math.min(meter.start or meter.min, meter.max)
end

---@param meter live.Meter
---@param row state.lists.meters?
---@param at_s number
---@return number
local function value_at(meter, row, at_s)
  return row and math.clamp(row.value + row.per_s * (at_s - row.at_s), meter.min, meter.max) or start_of(meter)
end

---@param agent Agent
---@param meter live.Meter
---@param target Memory|false
---@return state.lists.meters?
local function find(agent, meter, target)
  for _, row in ipairs(agent.lists.meters) do
    if row.target == target and row.meter == meter.name and row.has_target == (target ~= false) then
      return row
    end
  end
  return nil
end

--- How much a rate or an addition counts just now, from 0 to 1.
---@param agent Agent
---@param part live.MeterRate|live.MeterAddition
---@param target Memory|false
---@return number
local function share_of(agent, part, target)
  if part.when and not part.when(agent, target) then
    return 0
  end
  return part.consider and part.consider(agent, target) or 1
end

---@param agent Agent
---@param meter live.Meter
---@param row state.lists.meters
---@param parts table<string, number>? Is filled with each rate's own.
---@return number per_s
local function rate_of(agent, meter, row, parts)
  local sum = 0
  for _, rate in ipairs(meter.rates) do
    local per_s = rate.per_s * share_of(agent, rate, row.target)
    sum = sum + per_s
    if parts then
      parts[rate.name] = per_s
    end
  end
  return sum
end

---@param meter live.Meter
---@param row state.lists.meters
---@param value number
---@param at_s number
---@param per_s number
local function set(meter, row, value, at_s, per_s)
  row.value, row.at_s, row.per_s = math.clamp(value, meter.min, meter.max), at_s, per_s
  row.stops_at = per_s < 0 and meter.min or meter.max
end

--- Takes a meter through each change of level up to a time. A rate that depends on the level changes at that moment too.
---@param agent Agent
---@param meter live.Meter
---@param row state.lists.meters
---@param until_s number
local function catch_up(agent, meter, row, until_s)
  if not meter.levels[1] then
    return
  end
  for _ = 1, MOST_CROSSINGS do
    local at_s, value, level = levels.next_change(meter, row)
    if not clock.is_due(at_s, until_s) then
      return host.think_by(at_s)
    end
    local from, since_s, before = row.level, row.level_at_s, rate_of(agent, meter, row)
    row.level, row.level_at_s = level, at_s
    local after = rate_of(agent, meter, row)
    if before < 0 and after >= 0 and value == levels.floor(meter, from) then
      -- It would be back in the same moment, so it stays at the edge.
      row.level, row.level_at_s = from, since_s
      return set(meter, row, value, at_s, 0)
    end
    set(meter, row, value, at_s, after == before and row.per_s or after)
    local fields = { name = meter.name, target = row.target or nil, from = from or nil, to = level or nil, at_s = at_s }
    host.trace("observe", "level", fields)
    host.think_by(agent.now_s)
  end
  row.at_s = until_s
end

---@param agent Agent
---@param meter live.Meter
---@param target Memory|false
---@return state.lists.meters
local function begin(agent, meter, target)
  local row = host.new_row("meters")
  row.meter, row.has_target, row.target = meter.name, target ~= false, target
  set(meter, row, start_of(meter), agent.now_s, 0)
  row.level, row.level_at_s = levels.of(meter, row.value), agent.now_s
  table.insert(agent.lists.meters, row)
  if not target then
    -- An agent's first think comes a while after its birth.
    row.level_at_s = agent.now_s - agent.dt_s
    set(meter, row, row.value, row.level_at_s, rate_of(agent, meter, row))
  end
  return row
end

---@param meter live.Meter
---@param memory Memory|false
---@return boolean
local function is_for(meter, memory)
  return memory and meter.target and table.find(meter.target, memory.kind) ~= nil or false
end

--- Drops the rows whose meter has been edited away or whose memory is forgotten, and makes those that are lacking.
---@param agent Agent
---@param all table<string|integer, live.Meter>
local function fit(agent, all)
  local rows, held = agent.lists.meters, {}
  for place = #rows, 1, -1 do
    local row = rows[place]
    local meter = all[row.meter]
    if meter and (row.has_target and is_for(meter, row.target) or not row.has_target and not meter.target) then
      held[meter] = held[meter] or {}
      held[meter][row.target] = true
    else
      table.remove(rows, place)
    end
  end
  for _, meter in ipairs(all) do
    for _, memory in ipairs(meter.target and agent.memory or { false }) do
      if (not memory or is_for(meter, memory)) and not (held[meter] and held[meter][memory]) then
        begin(agent, meter, memory)
      end
    end
  end
end

function meters.observe(agent, methods)
  local all, now_s = methods.observe.meters, agent.now_s
  fit(agent, all)
  -- A rate may read another meter, so all are brought up to date first.
  for _, row in ipairs(agent.lists.meters) do
    catch_up(agent, all[row.meter], row, now_s)
  end
  for _, row in ipairs(agent.lists.meters) do
    local meter, parts = all[row.meter], agent.watched and {} or nil
    local per_s = rate_of(agent, meter, row, parts)
    if per_s ~= row.per_s or row.stops_at ~= (per_s < 0 and meter.min or meter.max) then
      set(meter, row, value_at(meter, row, now_s), now_s, per_s)
    end
    catch_up(agent, meter, row, now_s)
    if parts then
      host.explain("observe", { meter = meter.name, target = row.target or nil, rates = parts })
    end
  end
end

---@param agent Agent
---@param meter live.Meter
---@param target Memory|false
---@param amount number
---@param at_s number
---@param cause string
function meters.add(agent, meter, target, amount, at_s, cause)
  if amount == 0 or meter.target and not is_for(meter, target) then
    return
  end
  local owner = meter.target and target or false
  local row = find(agent, meter, owner) or begin(agent, meter, owner)
  local when_s = math.max(at_s, row.at_s)
  catch_up(agent, meter, row, when_s)
  set(meter, row, value_at(meter, row, when_s) + amount, when_s, row.per_s)
  host.trace(
    "observe",
    "meter",
    { name = meter.name, target = owner or nil, amount = amount, why = { reason = cause } }
  )
  catch_up(agent, meter, row, when_s)
end

---@param agent Agent
---@param id EntityId?
---@return Memory|false
local function memory_of(agent, id)
  for _, memory in ipairs(id and agent.memory or {}) do
    if memory.id == id then
      return memory
    end
  end
  return false
end

function meters.hear(agent, methods, event, source)
  for _, meter in ipairs(methods.observe.meters) do
    for _, addition in ipairs(meter.adds) do
      if addition.event == event.name then
        local target = source or memory_of(agent, event.source_id)
        meters.add(agent, meter, target, addition.amount * share_of(agent, addition, target), event.at_s, addition.name)
      end
    end
  end
end

function meters.act_ended(agent, methods, name, outcome)
  local ended, target = outcome == "timeout" and "failure" or outcome, agent.act.target
  for _, meter in ipairs(methods.observe.meters) do
    for _, addition in ipairs(meter.adds) do
      if addition.act == name and (addition.outcome == ended or addition.outcome == "any") then
        meters.add(
          agent,
          meter,
          target,
          addition.amount * share_of(agent, addition, target),
          agent.now_s,
          addition.name
        )
      end
    end
  end
end

--- What the agent feels about someone does not vanish for their being out of sight.
function meters.keeps(agent, methods, memory)
  for _, row in ipairs(agent.lists.meters) do
    local meter = row.target == memory and methods.observe.meters[row.meter]
    if meter and value_at(meter, row, agent.now_s) ~= start_of(meter) then
      return true
    end
  end
  return false
end

--- The agent's own meter or, if each memory has one, the one at the highest level and value.
---@param agent Agent
---@param meter live.Meter
---@return state.lists.meters?
local function highest(agent, meter)
  local best, best_floor, best_value = nil, -math.huge, -math.huge
  for _, row in ipairs(agent.lists.meters) do
    if row.meter == meter.name and (row.target or not row.has_target) then
      local floor, value = levels.floor(meter, row.level), value_at(meter, row, agent.now_s)
      if floor > best_floor or floor == best_floor and value > best_value then
        best, best_floor, best_value = row, floor, value
      end
    end
  end
  return best
end

---@param agent Agent
---@param meter live.Meter
---@return number
function meters.value(agent, meter)
  return value_at(meter, highest(agent, meter), agent.now_s)
end

---@type table<string, { type: "number"|"text", help: string, read: fun(meter: live.Meter, row: state.lists.meters?, now_s: number): any }>
local PARTS = {
  [""] = { type = "number", help = "value", read = value_at },
  [".level"] = {
    type = "text",
    help = "level",
    read = function(meter, row)
      if row then
        return row.level or nil
      end
      return levels.of(meter, start_of(meter)) or nil
    end,
  },
  [".level_s"] = {
    type = "number",
    help = "time at its level",
    read = function(_, row, now_s)
      return row and now_s - row.level_at_s or math.huge
    end,
  },
}

meters.inputs = {}

for suffix, part in pairs(PARTS) do
  local options_at = suffix == ".level" and "observe.meters.*.levels" or nil
  meters.inputs["meter.*" .. suffix] = {
    type = part.type,
    each = "meters",
    options_at = options_at,
    steady = suffix == ".level",
    is_clock = suffix == ".level_s",
    help = ("This meter's %s. If each memory has one, that of the highest."):format(part.help),
    read = function(agent, _, name, methods)
      local meter = methods.observe.meters[name]
      return part.read(meter, highest(agent, meter), agent.now_s)
    end,
  }
  meters.inputs["target.meter.*" .. suffix] = {
    type = part.type,
    each = "memory_meters",
    options_at = options_at,
    help = ("The %s of the target's own meter."):format(part.help),
    read = function(agent, target, name, methods)
      local meter = methods.observe.meters[name]
      if target and is_for(meter, target) then
        return part.read(meter, find(agent, meter, target), agent.now_s)
      end
      return nil
    end,
  }
end

return meters
