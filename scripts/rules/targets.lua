-- The target types. A project adds its own in scripts/add/rules/targets.lua.
-- `pick` gives a memory, "self", or nothing.

local aggro = require("aggro")
local around = require("rules.around")
local heard_events = require("heard_events")
local host = require("host")
local observer = require("observer")
local threat_list = require("threat_list")

---@type table<string, TargetType>
local targets = {}

--- The remembered things on the hate list, without those outside the action's box if it has one.
---@param agent Agent
---@param params table
---@param book Book
---@param method live.RulesPlanMethod
---@return Memory[]
local function hated(agent, params, book, method)
  local found, inside = {}, {}
  for _, other in ipairs(params.box and around.candidates(params, book, method) or {}) do
    inside[other.id] = true
  end
  for _, memory in ipairs(agent.memory) do
    if aggro.threat_of(memory) > 0 and (not params.box or inside[memory.id]) then
      table.insert(found, memory)
    end
  end
  return found
end

targets.current_target = {
  id = 0,
  says = "its target",
  goes_by_threat = true,
  pick = function(agent, params, book, method)
    local target = agent.vars.target or threat_list.top(agent)
    if type(target) ~= "table" or not params.box then
      return target
    end
    for _, other in ipairs(around.candidates(params, book, method)) do
      if other.id == target.id then
        return target
      end
    end
    return nil
  end,
}

targets.self = {
  id = 1,
  says = "itself",
  pick = function()
    return "self"
  end,
}

targets.nearest_enemy = {
  id = 2,
  says = "the nearest enemy",
  -- An enemy is anyone of another faction, or on the hate list.
  pick = function(agent, params, book, method, methods)
    local nearest = nil
    for _, memory in ipairs(hated(agent, params, book, method)) do
      nearest = (not nearest or memory.distance_m < nearest.distance_m) and memory or nearest
    end
    for _, other in ipairs(around.candidates(params, book, method, "other")) do
      if nearest and other.distance_m >= nearest.distance_m then
        break
      elseif other.faction ~= nil and not around.is_ally(agent, other) then
        return observer.attend(agent, other, methods.observe)
      end
    end
    return nearest
  end,
}

targets.top_hate = {
  id = 3,
  says = "the most hated",
  goes_by_threat = true,
  pick = function(agent, params, book, method)
    if not params.box then
      return threat_list.top(agent)
    end
    local top, overall = nil, threat_list.top(agent)
    for _, memory in ipairs(hated(agent, params, book, method)) do
      if memory == overall then
        return memory
      end
      top = (not top or aggro.threat_of(memory) > aggro.threat_of(top)) and memory or top
    end
    return top
  end,
}

targets.random_hate = {
  id = 4,
  says = "one of the hated, at random",
  pick = function(agent, params, book, method)
    local all = hated(agent, params, book, method)
    return all[1 + math.floor(host.random() * #all)]
  end,
}

targets.weakest_ally = {
  id = 5,
  says = "the weakest ally",
  pick = function(agent, params, book, method, methods)
    local weakest, lowest = nil, math.huge
    for _, other in ipairs(around.candidates(params, book, method, "own")) do
      local percent = around.is_ally(agent, other) and around.hp_percent(other)
      if percent and percent < lowest then
        weakest, lowest = other, percent
      end
    end
    return weakest and observer.attend(agent, weakest, methods.observe)
  end,
}

targets.event_source = {
  id = 1000,
  since = 2,
  says = "the event's source",
  pick = function(agent)
    local event = heard_events.find(agent)
    if not event then
      host.warn("a unit aims at `event_source`, but no `{event,NAME}` has set it off")
    end
    local source = observer.hear_of(heard_events.source_of(event))
    return source and source.alive and source or nil
  end,
}

return targets
