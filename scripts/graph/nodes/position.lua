-- A firing-position node claims a position in its order's zone, and runs its child while it holds it. It chooses by the
-- query named `firing_position`. The one below is supplied to a mind that has none of its own.

local board = require("board")
local host = require("host")
local observer = require("observer")
local params = require("graph.params")
local points = require("queries.points")
local run = require("graph.run")
local sources = require("queries.sources")
local stack = require("graph.stack")

local QUERY = "firing_position"

--- 5 m of walking count as 1 m off the range, and the wrong line of sight as 1,000 m.
local STOCK_QUERY = {
  zone = { input = "order.zone", areas_from = "order.areas" },
  consider = {
    walk = { input = "point.distance_m", from = 10000, to = 0, weight = 2 },
    range = { input = "point.off_range_m", from = 10000, to = 0, weight = 10 },
    sight = { input = "point.has_wanted_sight", weight = 1 },
  },
  every_s = 0,
  switch_margin = 0,
  spacing_m = 0,
}

---@param think Think
---@return boolean
local function has_any_ground(think)
  local query = think.agent.methods.plan.queries[QUERY]
  if query.ring or query.grid or query.entities[1] or query.fallback or query.zone.name or query.zone.step_m then
    return true
  end
  local name = sources.zone_of(think.agent, query, false)
  local zone = name and board.zone(name)
  return zone and zone.positions[1] ~= nil or false
end

---@param think Think
---@param node Behaviour
---@param target Memory|false
---@return vector? pos
---@return boolean is_pending
local function best_free(think, node, target)
  if not has_any_ground(think) then
    return nil, false
  end
  local faculties = think.methods.faculties
  if node.def.cover and not faculties.questions and not observer.has_walls() then
    host.warn(("`%s` can find no cover: the game has sent no walls, and has no `answers`"):format(node.name))
  end
  local row, is_pending = (faculties.queries --[[@as Queries]]).choose(think.agent, QUERY, target, node.def)
  return row and vector.create(row.x, row.y, row.z), is_pending
end

--- The position that a node has chosen, if it may still have it. One in a zone lasts while the order allows it.
---@param think Think
---@param frame Visit
---@return vector?
local function still_allowed(think, frame)
  local agent = think.agent
  local query = agent.methods.plan.queries[QUERY]
  if frame.count == 0 then
    return nil
  elseif query.ring or query.grid or query.entities[1] or query.fallback then
    return params.kept(agent, "firing position", "position")
  end
  local zone, areas = sources.zone_of(agent, query, frame.target)
  points.clear()
  if zone then
    points.add_zone(zone, areas, query.zone.step_m)
  end
  local point = points.with_id(frame.count)
  return point and points.pos(point)
end

--- Its `count` is the position's id. A claim is granted between ticks, so the child starts on the next think.
---@type Tick
local function tick(think, node, frame)
  local spacing_m = think.agent.methods.plan.queries[QUERY].spacing_m
  local held, is_pending = still_allowed(think, frame), false
  if not held or points.is_claimed(held, spacing_m) then
    run.interrupt(think, stack.child(think.frames, frame))
    frame.count = 0
    held, is_pending = best_free(think, node, frame.target)
  end
  if not held then
    return is_pending and run.yield(think) or "failure"
  end
  local key, id = points.key_of(held, spacing_m > 0)
  frame.count = id
  board.claim(key)
  -- A branch that this one replaces may have a position too, and must let go of it first.
  run.commit(think)
  local is_granted = board.holder(key) == "self"
  params.keep(think.agent, "firing position", "position", is_granted and held or nil)
  if not is_granted then
    return run.yield(think)
  end
  think.serial = think.serial + 1
  return run.only(think, node.children[1], frame)
end

---@type table<string, NodeType>
return {
  firing_position = {
    needs = { "children" },
    takes = { "range_m", "cover" },
    supplies = { ["plan.queries"] = { [QUERY] = STOCK_QUERY } },
    most_children = 1,
    is_on_routes = true,
    tick = tick,
    obstacle = function(think, node, _, target)
      local pos, is_pending = best_free(think, node, target)
      return not pos and not is_pending and "no_position" or nil
    end,
    stop = function(think)
      params.keep(think.agent, "firing position", "position", nil)
    end,
  },
}
