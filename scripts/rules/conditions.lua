-- The conditions of a rule table. A project adds its own in scripts/add/rules/conditions.lua.
-- `holds` gets the parameters by name. A condition that is an event has `event` and `count` in its place.
-- `steady` lets a monster that is waiting for it doze. Leave it out of one that reads the time or a position.

local around = require("rules.around")
local host = require("host")
local observer = require("observer")
local params = require("rules.params")
local units = require("rules.units")

---@type table<string, ConditionDefinition>
local conditions = {}

local box, cmp, ms, n, percent = params.box, params.cmp, params.ms, params.n, params.percent
local buff, faction, monster, skill = params.id("buff"), params.id("faction"), params.id("monster"), params.id("skill")
local hit_type = { name = "type", type = "code", of = "hit_type" }
local element = { name = "element", type = "code", of = "element", open = true }

local LESS, GREATER, ANY = 1, 2, -1
-- Amounts and times are sums and quotients, which are seldom exact.
local HAIR = require("clock").HAIR

--- An amount that is not known fails every comparison.
---@param amount number?
---@param how integer
---@param other number
---@return boolean
local function compares(amount, how, other)
  if not amount then
    return false
  elseif how == LESS then
    return amount < other - HAIR
  elseif how == GREATER then
    return amount > other + HAIR
  end
  return math.abs(amount - other) <= HAIR
end

---@param body Percept|table
---@param p table
---@return boolean
local function has_buff(body, p)
  local buffs = body.buffs
  return type(buffs) == "table" and table.find(buffs, p.buff) ~= nil
end

---@type ConditionTest
local function count_compares(_, p, method)
  return compares(around.count(p, method, p.n), p.cmp, p.n)
end

--- A condition that holds if anyone in its box passes a test.
---@param test fun(other: Percept, p: table): any
---@return ConditionTest
local function anyone(test)
  return function(_, p, method)
    return around.any(p, method, test)
  end
end

--- A condition that holds if anyone in its box has a property that is, or has, one of its parameters.
---@param property string
---@param test "is"|"has"
---@param param string
---@return ConditionTest
local function anyone_whose(property, test, param)
  return function(_, p, method)
    return around.any_whose(p, method, property, test, p[param])
  end
end

---@param agent Agent
---@param p table
---@return integer count
---@return number damage
local function matching_hits(agent, p)
  local count, damage = 0, 0
  for _, hit in ipairs(agent.lists.hits) do
    local is_recent = agent.now_s - hit.at_s <= p.ms / 1000 + HAIR
    if is_recent and (p.type == ANY or p.type == hit.type) and (p.element == ANY or p.element == hit.element) then
      count, damage = count + hit.count, damage + hit.amount
    end
  end
  return count, damage
end

---@param agent Agent
---@param p table
---@return number at_s
local function next_hit_expiry(agent, p)
  for _, hit in ipairs(agent.lists.hits) do
    if agent.now_s - hit.at_s <= p.ms / 1000 + HAIR then
      return hit.at_s + p.ms / 1000
    end
  end
  return math.huge
end

---@type EventCount
local function is_that_skill(_, p, _, used)
  return used == tostring(p.skill) and 1 or 0
end

conditions.hp = {
  id = 1,
  params = { cmp, n },
  says = "hp is {cmp} {n}",
  steady = true,
  holds = function(agent, p)
    return compares(agent.self.hp, p.cmp, p.n)
  end,
}

conditions.hp_lost = {
  id = 2,
  params = { cmp, n },
  says = "hp lost since this last fired is {cmp} {n}",
  steady = true,
  holds = function(agent, p, _, state)
    return compares(agent.vars.lost_hp - state.lost_hp, p.cmp, p.n)
  end,
}

conditions.hp_percent = {
  id = 3,
  params = { cmp, percent },
  says = "hp is {cmp} {percent}",
  steady = true,
  holds = function(agent, p)
    return compares(around.hp_percent(agent.self), p.cmp, p.percent)
  end,
}

conditions.hp_percent_lost = {
  id = 4,
  params = { cmp, percent },
  says = "hp lost since this last fired is {cmp} {percent}",
  steady = true,
  holds = function(agent, p, _, state)
    local lost = { hp = agent.vars.lost_hp - state.lost_hp, max_hp = agent.self.max_hp }
    return compares(around.hp_percent(lost), p.cmp, p.percent)
  end,
}

conditions.has_buff = {
  id = 5,
  params = { buff },
  says = "it has buff {buff}",
  steady = true,
  holds = function(agent, p)
    return has_buff(agent.self, p)
  end,
}

conditions.monster_count = {
  id = 6,
  params = { box, monster, cmp, n },
  says = "the count of monster {monster} in {box} is {cmp} {n}",
  steady = true,
  holds = count_compares,
}

conditions.hit_count = {
  id = 7,
  params = { ms, hit_type, element, cmp, n },
  says = "the count of hits ({type}, {element}) in the last {ms} is {cmp} {n}",
  steady = next_hit_expiry,
  reads_hits = true,
  holds = function(agent, p)
    return compares(matching_hits(agent, p), p.cmp, p.n)
  end,
}

conditions.hit_damage = {
  id = 8,
  params = { ms, hit_type, element, cmp, n },
  says = "the damage of hits ({type}, {element}) in the last {ms} is {cmp} {n}",
  steady = next_hit_expiry,
  reads_hits = true,
  holds = function(agent, p)
    return compares(select(2, matching_hits(agent, p)), p.cmp, p.n)
  end,
}

conditions.monster_has_buff = {
  id = 9,
  params = { box, monster, buff },
  says = "a monster {monster} in {box} has buff {buff}",
  steady = true,
  holds = anyone_whose("buffs", "has", "buff"),
}

conditions.monster_died = {
  id = 10,
  params = { box, monster },
  says = "a monster {monster} in {box} has died",
  steady = true,
  event = "death",
  count = function(_, p, method)
    return #observer.deaths(around.query(p, method))
  end,
}

conditions.since_birth = {
  id = 11,
  params = { ms },
  says = "{ms} after birth",
  steady = function(agent, p)
    return agent.vars.born_at_s + p.ms / 1000
  end,
  holds = function(agent, p)
    return agent.now_s - agent.vars.born_at_s + HAIR >= p.ms / 1000
  end,
}

conditions.in_combat_for = {
  id = 12,
  params = { ms },
  says = "in combat for {ms}",
  steady = function(agent, p)
    return agent.vars.in_combat and agent.vars.combat_since_s + p.ms / 1000 or math.huge
  end,
  holds = function(agent, p)
    return agent.vars.in_combat and agent.now_s - agent.vars.combat_since_s + HAIR >= p.ms / 1000
  end,
}

conditions.faction_count = {
  id = 13,
  params = { box, faction, cmp, n },
  says = "the count of faction {faction} in {box} is {cmp} {n}",
  steady = true,
  holds = count_compares,
}

conditions.in_combat = {
  id = 14,
  says = "in combat",
  steady = true,
  holds = function(agent)
    return agent.vars.in_combat
  end,
}

conditions.monster_hp_percent = {
  id = 15,
  params = { box, cmp, monster, percent },
  says = "the hp of a monster {monster} in {box} is {cmp} {percent}",
  steady = true,
  holds = anyone(function(other, p)
    return compares(around.hp_percent(other), p.cmp, p.percent)
  end),
}

conditions.monster_state = {
  id = 16,
  params = { box, params.id("state"), monster },
  says = "a monster {monster} in {box} is in state {state}",
  steady = true,
  holds = anyone_whose("state", "is", "state"),
}

--- For one condition, and for all of a monster's.
local MOST_MARKS, MOST_MARKS_IN_ALL = 2048, 16000

--- What the nearest such monsters have lost is counted from the most that they have had since the unit fired.
---@param agent Agent
---@param p table
---@param method live.RulesPlanMethod
---@param state { unit: string }
---@param key number
---@param afresh boolean?
---@return boolean holds
local function mark_others(agent, p, method, state, key, afresh)
  local before, holds = {}, false
  units.keep(agent.lists.marks, function(mark)
    local is_own = mark.unit == state.unit and mark.key == key
    before[mark.id] = is_own and not afresh and mark.percent or before[mark.id]
    return not is_own
  end)
  for place, other in ipairs(observer.survey(around.query(p, method))) do
    if place > MOST_MARKS or #agent.lists.marks >= MOST_MARKS_IN_ALL then
      host.warn(("unit %s has too many to watch, and counts only what the nearest lose"):format(state.unit))
      break
    end
    local now = around.hp_percent(other)
    if now then
      local most = math.max(now, before[other._serial] or now)
      table.insert(agent.lists.marks, { unit = state.unit, key = key, id = other._serial, percent = most })
      holds = holds or compares(most - now, p.cmp, p.percent)
    end
  end
  return holds
end

conditions.monster_hp_percent_lost = {
  id = 17,
  params = { box, cmp, monster, percent },
  says = "the hp that a monster {monster} in {box} has lost since this last fired is {cmp} {percent}",
  steady = true,
  holds = mark_others,
  track = mark_others,
}

conditions.cast_finished = {
  id = 18,
  params = { skill },
  says = "its cast of {skill} has finished",
  steady = true,
  event = "cast_finished",
  count = is_that_skill,
}

conditions.faction_state = {
  id = 19,
  params = { box, faction, { name = "states", type = "id", of = "state", rest = true } },
  says = "one of faction {faction} in {box} is in state {states}",
  steady = true,
  holds = function(_, p, method)
    for _, state in ipairs(p.states) do
      if around.any_whose(p, method, "state", "is", state) then
        return true
      end
    end
    return false
  end,
}

conditions.faction_casting = {
  id = 20,
  params = { box, faction, skill },
  says = "one of faction {faction} in {box} is casting {skill}",
  steady = true,
  holds = anyone_whose("casting", "is", "skill"),
}

conditions.skill_hit = {
  id = 21,
  params = { skill },
  says = "its skill {skill} has hit an enemy",
  steady = true,
  event = "hit_enemy",
  count = is_that_skill,
}

conditions.faction_has_buff = {
  id = 22,
  params = { box, faction, buff },
  says = "one of faction {faction} in {box} has buff {buff}",
  steady = true,
  holds = anyone_whose("buffs", "has", "buff"),
}

conditions.out_of_combat = {
  id = 23,
  says = "out of combat",
  steady = true,
  holds = function(agent)
    return not agent.vars.in_combat
  end,
}

return conditions
