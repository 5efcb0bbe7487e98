-- What the conditions of a rule table read, beyond the inputs that every Method has. Each gets its condition's
-- parameters, and the row that is being checked. Without a row it is not known.

local around = require("rules.around")
local clock = require("clock")
local host = require("host")

---@type table<string, Input>
local inputs = {}

local ANY = -1

--- Amounts are sums and quotients, and one that is a hair off a round number must equal it.
---@param amount number?
---@return number?
local function rounded(amount)
  local round = amount and math.round(amount * 1000) / 1000
  return amount and math.abs(amount - round) <= clock.HAIR and round or amount
end

---@param type "number"|"boolean"|"list"
---@param help string
---@param read fun(agent: Agent, p: table, row: RowInHand): any
---@return Input
local function of_row(type, help, read)
  return {
    type = type,
    help = help,
    steady = true,
    is_private = true,
    read = function(agent, _, _, _, p, row)
      return row and read(agent, p, row)
    end,
  }
end

inputs["row.hp_percent"] = of_row("number", "Its hp, in percent of `max_hp`.", function(agent)
  return rounded(around.hp_percent(agent.self))
end)

inputs["row.hp_lost"] = of_row("number", "What it has lost since the row last fired.", function(agent, _, row)
  return rounded(agent.vars.lost_hp - row.state.lost_hp)
end)

inputs["row.hp_percent_lost"] = of_row("number", "That, in percent of `max_hp`.", function(agent, _, row)
  return rounded(around.hp_percent({ hp = agent.vars.lost_hp - row.state.lost_hp, max_hp = agent.self.max_hp }))
end)

inputs["row.is_calm"] = of_row("boolean", "Whether its threat list is empty.", function(agent)
  return not agent.vars.in_combat
end)

inputs["row.life_s"] = of_row("number", "How long since its birth.", function(agent)
  return agent.now_s - agent.vars.born_at_s + clock.HAIR
end)

inputs["row.fight_s"] = of_row("number", "How long the fight has lasted, if there is one.", function(agent)
  return agent.vars.in_combat and agent.now_s - agent.vars.combat_since_s + clock.HAIR or nil
end)

inputs["row.life_s"].is_clock, inputs["row.fight_s"].is_clock = true, true

---@param agent Agent
---@param p table
---@return integer count
---@return number damage
local function matching_hits(agent, p)
  local count, damage = 0, 0
  for _, hit in ipairs(agent.lists.hits) do
    local until_s = hit.at_s + p.ms / 1000
    local is_recent = clock.is_due(agent.now_s, until_s)
    if is_recent and (p.type == ANY or p.type == hit.type) and (p.element == ANY or p.element == hit.element) then
      if count == 0 then
        host.wake_at(until_s)
      end
      count, damage = count + hit.count, damage + hit.amount
    end
  end
  return count, damage
end

inputs["row.hits.count"] = of_row("number", "How many such hits it has taken lately.", function(agent, p)
  return (matching_hits(agent, p))
end)

inputs["row.hits.damage"] = of_row("number", "The damage of those.", function(agent, p)
  return rounded(select(2, matching_hits(agent, p)))
end)

inputs["row.box.count"] = of_row("number", "How many of a monster or a faction are in a box.", function(_, p, row)
  return around.count(p, row.method, p.n)
end)

inputs["row.box.has_anyone"] = of_row(
  "boolean",
  "Whether one of those has a buff, a state or a cast.",
  function(_, p, row)
    if p.buff then
      return around.any_whose(p, row.method, "buffs", "has", p.buff)
    elseif p.skill then
      return around.any_whose(p, row.method, "casting", "is", p.skill)
    elseif p.state then
      return around.any_whose(p, row.method, "state", "is", p.state)
    end
    for _, state in ipairs(p.states) do
      if around.any_whose(p, row.method, "state", "is", state) then
        return true
      end
    end
    return false
  end
)

---@param amounts number[]
---@return number[]
local function all_rounded(amounts)
  for place, amount in ipairs(amounts) do
    amounts[place] = rounded(amount) --[[@as number]]
  end
  return amounts
end

inputs["row.box.hp_percent"] = of_row("list", "The hp of each of those, in percent.", function(_, p, row)
  return all_rounded(around.hp_percents(p, row.method))
end)

inputs["row.box.hp_percent_lost"] = of_row(
  "list",
  "What each has lost since the row last fired.",
  function(agent, p, row)
    return all_rounded(around.mark_hp(agent, p, row.method, row.state, row.condition.key))
  end
)

inputs["row.holds"] = of_row(
  "boolean",
  "Whether its event has come, or else what its `holds` says.",
  function(agent, p, row)
    local definition, key = row.condition.definition, row.condition.key
    if not definition.holds then
      return not row.heard or row.heard[key] ~= nil
    end
    local holds, steady = definition.holds(agent, p, row.method, row.state, key) and true or false, definition.steady
    if steady ~= true then
      host.wake_at(steady and not holds and steady(agent, p) or 0)
    end
    return holds
  end
)

return inputs
