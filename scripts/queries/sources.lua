-- Lays out a query's points: on rings, on a grid, in a zone, and at remembered things.

local board = require("board")
local host = require("host")
local points = require("queries.points")
local survey = require("queries.survey").current()

local sources = {}

--- The chosen point stays in the running while it is this near to where the rings or the grid now reach.
local SLACK_M = 1

---@param ring live.Ring
---@return number
local function inner_m(ring)
  return ring.rings > 1 and math.min(ring.inner_m or ring.radius_m / ring.rings, ring.radius_m) or ring.radius_m
end

---@param around vector
---@param shape live.Ring|live.Grid
---@return vector
local function middle_of(around, shape)
  return vector.create(around.x, shape.height_m or around.y, around.z)
end

---@param middle vector
---@param ring live.Ring
local function add_rings(middle, ring)
  for nth = 0, ring.rings - 1 do
    local radius_m = math.lerp(ring.radius_m, inner_m(ring), nth / math.max(1, ring.rings - 1))
    -- Every other ring is turned by half a step, so that the points do not line up.
    points.add_ring(middle, radius_m, ring.points, nth % 2 / 2)
  end
end

---@param query live.PositionQuery
---@param around vector
---@param pos vector
---@return boolean
local function reaches(query, around, pos)
  local ring, grid = query.ring, query.grid
  local in_ring_m = ring and vector.magnitude(pos - middle_of(around, ring))
  return ring and in_ring_m >= inner_m(ring) - SLACK_M and in_ring_m <= ring.radius_m + SLACK_M
    or grid and vector.magnitude(pos - middle_of(around, grid)) <= grid.radius_m + SLACK_M
    or false
end

---@param agent Agent
---@param query live.PositionQuery
---@param target Memory|false
---@return string? zone
---@return string[]? areas
function sources.zone_of(agent, query, target)
  local zone = query.zone
  local name = zone and (zone.name or zone.input and zone.input(agent, target))
  if not zone or not name then
    return nil, nil
  elseif zone.name and not board.zone(name) then
    host.warn(("the query `%s` looks in the zone `%s`, which the game has not sent"):format(query.name, name))
  end
  return tostring(name), zone.areas_from and zone.areas_from(agent, target) or zone.areas
end

---@param agent Agent
---@param query live.PositionQuery
---@param row state.lists.queries
---@param has_a_middle boolean
---@param zone string?
---@param areas string[]?
---@return integer count
---@return integer? held The point that it has chosen already, if that is one of them.
function sources.lay_out(agent, query, row, has_a_middle, zone, areas)
  local around, held = vector.create(row.around_x, row.around_y, row.around_z), nil
  points.clear()
  for _, memory in ipairs(query.entities[1] and agent.memory or query.entities) do
    local point = table.find(query.entities, memory.kind)
      and memory.ready_at_s <= agent.now_s
      and points.add(memory.pos)
    if point then
      survey.things[point], held = memory, memory == row.thing and point or held
    end
  end
  if zone then
    points.add_zone(zone, areas, query.zone.step_m)
    if query.zone.name and not query.zone.step_m and board.zone(zone) and points.open() == 0 then
      host.warn(("the query `%s` finds no positions in the zone `%s`; `step_m` lays some out"):format(query.name, zone))
    end
  end
  if has_a_middle and query.ring then
    add_rings(middle_of(around, query.ring), query.ring)
  end
  if has_a_middle and query.grid then
    points.add_grid(middle_of(around, query.grid), query.grid.radius_m, query.grid.step_m)
  end
  if row.has_choice and not row.thing then
    local pos = vector.create(row.x, row.y, row.z)
    held = points.find(pos) or has_a_middle and reaches(query, around, pos) and points.add(pos) or nil
  end
  local count, is_cut_short = points.open()
  if is_cut_short then
    host.warn(("the query `%s` has more than %d points, and the rest are left out"):format(query.name, count))
  end
  return count, row.has_choice and held or nil
end

return sources
