-- The `queries.points` module that scripts require. scripts/types/points.lua documents it.
-- The names in capitals are constants that vm.rs puts in front of this file.

---@type table<string, function>, table
local native, bridge = ...

local cells = bridge.cells

local points = {
  clear = native.clear_points,
  add_zone = native.add_zone,
  rank = native.rank_points,
  ranked = native.ranked_point,
  key_of = native.position_key,
  fill_heights = native.fill_heights,
  fill_claimed = native.fill_claimed,
}

---@param point integer
---@return integer?
local function or_nil(point)
  return point > 0 and point or nil
end

---@param point integer
---@return integer
local function score_at(point)
  return POINT_COLUMNS + (math.clamp(math.floor(point), 1, MOST_POINTS) - 1) * 8
end

function points.add(pos)
  return or_nil(native.add_point(pos.x, pos.y, pos.z))
end

function points.add_ring(middle, radius_m, count, turn)
  native.add_ring(middle.x, middle.y, middle.z, radius_m, count, turn)
end

function points.add_grid(middle, radius_m, step_m)
  native.add_grid(middle.x, middle.y, middle.z, radius_m, step_m)
end

function points.find(pos)
  return or_nil(native.find_point(pos.x, pos.y, pos.z))
end

function points.with_id(id)
  return or_nil(native.point_with_id(id))
end

function points.open()
  return native.open_points(), bridge.read_name(RESULT)
end

function points.pos(point)
  native.show_point(point)
  return bridge.read_pos(MESSAGE)
end

function points.take_in_hand(point)
  buffer.writef64(cells, POINT, math.clamp(math.floor(point), 1, MOST_POINTS))
end

function points.in_hand()
  return buffer.readf64(cells, POINT)
end

function points.score(point)
  return buffer.readf64(cells, score_at(point))
end

function points.set_score(point, score)
  buffer.writef64(cells, score_at(point), score)
end

function points.fill_distances(column, to, less_m)
  if to then
    return native.fill_distances(column, to.x, to.y, to.z, less_m or 0)
  end
  native.fill_distances(column)
end

function points.fill_angles(column, apex, way)
  if apex and way then
    return native.fill_angles(column, apex.x, apex.y, apex.z, way.x, way.y, way.z)
  end
  native.fill_distances(column)
end

function points.fill_nearest(column, which, kind)
  native.fill_nearest(column, which == "ally" and 0 or 1, which == "kind" and bridge.code_of(kind) or 0)
end

function points.rule_out_claimed(spacing_m)
  return native.rule_out_claimed(spacing_m) == 1
end

function points.is_claimed(pos, spacing_m)
  return native.is_claimed(pos.x, pos.y, pos.z, spacing_m) == 1
end

return table.freeze(points)
