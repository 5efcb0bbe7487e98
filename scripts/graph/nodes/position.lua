-- A firing-position node claims a position in its order's zone, and runs its child while it holds it.

local board = require("board")
local direction = require("graph.direction")
local observer = require("observer")
local params = require("graph.params")
local run = require("graph.run")
local stack = require("graph.stack")

local NONE = table.freeze({})
--- A metre of walking counts for this much of a metre off the range.
local WALKING = 0.2
--- So does having, or lacking, the line of sight that is wanted.
local SIGHT = 1000

---@param position BoardPosition
---@return string
local function key_of(position)
  return ("position %.0f"):format(position.id)
end

--- The positions that the squad's order allows.
---@param think Think
---@return BoardPosition[]
local function allowed(think)
  local order, found = direction.order(think.method), {}
  local zone = order and order.zone and board.zone(order.zone)
  local areas = order and order.areas or NONE
  areas = type(areas) == "string" and { areas } or areas
  for _, position in ipairs(zone and zone.positions or NONE) do
    found[#found + 1] = (not areas[1] or table.find(areas, position.area)) and position or nil
  end
  return found
end

--- The free one that is nearest to the wanted range from where the target is believed to be, with a line of sight to there
--- or, for cover, without. With no target it is the nearest.
---@param think Think
---@param node Behaviour
---@param target Memory|false
---@return BoardPosition?
local function best_free(think, node, target)
  local best, least = nil, math.huge
  for _, position in ipairs(allowed(think)) do
    local pos = vector.create(unpack(position.at))
    local cost = WALKING * vector.magnitude(pos - think.agent.pos)
    if target then
      cost = cost + (node.def.range_m and math.abs(vector.magnitude(pos - target.pos) - node.def.range_m) or 0)
      cost = cost + (observer.clear_line(pos, target.pos) == (node.def.cover == true) and SIGHT or 0)
    end
    if cost < least and board.holder(key_of(position)) ~= "other" then
      best, least = position, cost
    end
  end
  return best
end

--- Its `count` is the position's id. A claim is granted between ticks, so the child starts on the next think.
---@type Tick
local function tick(think, node, frame)
  local held = nil
  for _, position in ipairs(allowed(think)) do
    held = position.id == frame.count and board.holder(key_of(position)) ~= "other" and position or held
  end
  if not held then
    run.interrupt(think, stack.child(think.frames, frame))
    held = best_free(think, node, frame.target)
  end
  if not held then
    return "failure"
  end
  frame.count = held.id
  board.claim(key_of(held))
  if board.holder(key_of(held)) ~= "self" then
    return run.yield(think)
  end
  -- A branch that this one replaces may have a position too, and must let go of it first.
  run.commit(think)
  params.keep(think.agent, "firing position", "position", vector.create(unpack(held.at)))
  think.serial = think.serial + 1
  return run.only(think, node.children[1], frame)
end

---@type table<string, NodeType>
return {
  firing_position = {
    needs = { "children" },
    takes = { "range_m", "cover" },
    most_children = 1,
    is_on_routes = true,
    tick = tick,
    obstacle = function(think, node, _, target)
      return not best_free(think, node, target) and "no_position" or nil
    end,
    stop = function(think)
      params.keep(think.agent, "firing position", "position", nil)
    end,
  },
}
