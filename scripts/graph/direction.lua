-- What directs an agent from outside its graph: its tags, its squad's order, the zone that it is in, and its styles.

local board = require("board")
local clock = require("clock")
local host = require("host")
local notes = require("graph.notes")
local styles = require("graph.styles")

local direction = {}

local NONE = table.freeze({})
--- A squad's last sight of the enemy is written down no more often than this.
local SIGHTING_S = 0.5

--- What the keys of a scope's values and claims begin with. An agent that is in no squad or zone has its own.
---@param scope string
---@return string?
function direction.scope(scope)
  local owner = scope == "squad" and board.squad() or scope == "zone" and board.zone_here()
  return owner and scope .. " " .. owner.name .. "/" or scope == "global" and "global/" or nil
end

--- The zone that the agent is in, if it cannot resist it.
---@param method live.GraphPlanMethod
---@return BoardZone?
function direction.zone(method)
  local zone = board.zone_here()
  return zone and zone.strength > method.resistance and zone or nil
end

--- An order that the game has defined takes the place of the Method's.
---@param method live.GraphPlanMethod
---@return live.Order? order
---@return BoardSquad? squad
function direction.order(method)
  local squad = board.squad()
  return squad and squad.order and (board.order(squad.order) or method.orders[squad.order]) or nil, squad
end

--- How long since the agent last sensed a living enemy.
---@param agent Agent
---@param method live.GraphPlanMethod
---@return number
function direction.enemy_age_s(agent, method)
  local age_s = math.huge
  for _, memory in ipairs(agent.memory) do
    if
      memory.age_s < age_s
      and table.find(method.enemy, memory.kind)
      and memory.alive
      and memory.ready_at_s <= agent.now_s
    then
      age_s = memory.age_s
    end
  end
  return age_s
end

--- A bit for each tag whose conditions hold or, if it has none, that the game lists in the agent's `tags`.
---@param think Think
---@return integer
local function tag_bits(think)
  local bits, agent = 0, think.agent
  for place, tag in ipairs(think.method.tags) do
    local is_set = tag.when and tag.when(agent, false) or not tag.when and table.find(agent.self.tags or NONE, tag.name)
    bits = is_set and bit32.bor(bits, bit32.lshift(1, place - 1)) or bits
  end
  return bits
end

--- Whether all that a trigger names holds.
---@param think Think
---@param trigger live.Trigger
---@param squad BoardSquad
---@param sighted_s number
---@return boolean
local function is_triggered(think, trigger, squad, sighted_s)
  local tag, since_s = think.method.tags[trigger.tag or false], think.now_s - squad.ordered_at_s
  return (not trigger.losses or 1 - squad.alive / squad.size >= trigger.losses - clock.HAIR)
    and (not trigger.after_s or since_s >= trigger.after_s)
    and (not trigger.sighted or sighted_s + SIGHTING_S >= squad.ordered_at_s)
    and (not trigger.calm_s or math.min(since_s, think.now_s - sighted_s) >= trigger.calm_s)
    and (not trigger.tag or tag ~= nil and bit32.btest(think.tags, bit32.lshift(1, tag.index - 1)))
end

--- Any member may move the squad on. All of them have the new order from the next tick.
---@param think Think
---@param order live.Order?
---@param squad BoardSquad
local function follow_order(think, order, squad)
  local agent, key = think.agent, "squad " .. squad.name .. "/sighted_s"
  if squad.order and not order then
    host.warn(("the squad %s has the order `%s`, which nothing defines"):format(squad.name, squad.order))
  elseif squad.order ~= notes.get(agent, false, false, "order") then
    notes.set(agent, false, false, "order", squad.order)
    host.trace("plan", "order", { name = squad.order, squad = squad.name })
  end
  local sighted_s = board.get(key) or -math.huge
  if think.now_s - sighted_s >= SIGHTING_S and direction.enemy_age_s(agent, think.method) == 0 then
    sighted_s = think.now_s
    board.set(key, sighted_s)
  end
  for name, trigger in pairs(order and order.next or NONE) do
    if type(name) == "string" and is_triggered(think, trigger, squad, sighted_s) then
      return board.give_order(name)
    end
  end
end

---@param think Think
function direction.update(think)
  local method = think.method
  think.tags = method.tags[1] and tag_bits(think) or 0
  local order, squad = direction.order(method)
  if squad then
    follow_order(think, order, squad)
  end
  local zone = direction.zone(method)
  if zone and zone.subgraph and not (think.graph.takes_zones and think.graph.nodes[zone.subgraph]) then
    host.warn(("the zone %s needs a node of type zone, and one named `%s`"):format(zone.name, zone.subgraph))
  end
  styles.wear(think, order, zone)
end

return direction
