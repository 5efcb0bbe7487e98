-- Following the game's routes. `route.NAME.pos` is the next point, and it moves on when an Operate that was given it ends.

local board = require("board")
local host = require("host")

---@type Faculty
local routes = {}

routes.state = {
  lists = {
    -- `entry` is of the Methods, and `route` is the game's. `x`, `y` and `z` are the point that it is making for, and
    -- `left_x` and `left_z` where it stood when it had done with the last.
    routes = {
      entry = false,
      route = false,
      digest = 0,
      point = 0,
      way = 1,
      ticket = 0,
      x = 0,
      y = 0,
      z = 0,
      left_x = 0,
      left_z = 0,
    },
  },
}

--- One that has gone this far between two points of its route has been away on other business.
local ASTRAY_M = 2

---@param points vector[]
---@param pos vector
---@return integer
local function nearest(points, pos)
  local best, least = 1, math.huge
  for place, point in ipairs(points) do
    local distance_m = vector.magnitude(point - pos)
    if distance_m < least then
      best, least = place, distance_m
    end
  end
  return best
end

---@param agent Agent
---@param row state.lists.routes
---@return boolean
local function is_astray(agent, row)
  if row.ticket > 0 then
    return not host.is_under_way(row.ticket)
  end
  return vector.magnitude(vector.create(agent.pos.x - row.left_x, 0, agent.pos.z - row.left_z)) > ASTRAY_M
end

---@param agent Agent
---@param entry live.RouteEntry
---@return state.lists.routes
local function row_of(agent, entry)
  for _, row in ipairs(agent.lists.routes) do
    if row.entry == entry.name then
      return row
    end
  end
  local row = host.new_row("routes")
  row.entry = entry.name
  table.insert(agent.lists.routes, row)
  return row
end

---@param row state.lists.routes
---@param points vector[]
---@return vector?
local function aim(row, points)
  local pos = points[row.point]
  if pos then
    row.x, row.y, row.z = pos.x, pos.y, pos.z
  end
  return pos
end

--- Where the agent has come to. It joins a route, or one that the game has changed, at the nearest point.
---@param agent Agent
---@param entry live.RouteEntry
---@return state.lists.routes? row
---@return vector? pos Nothing, once it has been to the end of a route that is followed once.
local function progress(agent, entry)
  local named = entry.route
  local name = not named and entry.name or named and (named.name or named.input and named.input(agent, false))
  local route = name and board.route(tostring(name))
  if not route then
    if name and name ~= "" then
      host.warn(("`%s` follows the route `%s`, which the game has not sent"):format(entry.name, tostring(name)))
    end
    return nil, nil
  end
  local row, points = row_of(agent, entry), route.points
  if row.route ~= tostring(name) or row.point == 0 and entry.way ~= "once" then
    row.route, row.point, row.way, row.ticket = tostring(name), nearest(points, agent.pos), 1, 0
    row.left_x, row.left_z = agent.pos.x, agent.pos.z
  elseif row.digest ~= route.digest then
    row.point = nearest(points, vector.create(row.x, row.y, row.z))
  elseif entry.resume == "nearest" and row.point > 0 and is_astray(agent, row) then
    row.point = nearest(points, agent.pos)
  end
  row.digest = route.digest
  return row, aim(row, points)
end

--- It moves on even from a point that it has failed to reach, or one blocked door would end the patrol.
function routes.operate_ended(agent, methods, message)
  for _, row in ipairs(agent.lists.routes) do
    local entry = row.ticket == message.ticket and message.outcome ~= "cancelled" and methods.plan.routes[row.entry]
    local route = entry and board.route(row.route)
    if entry and route then
      local count = #route.points
      host.trace("act", "route", { name = row.route, point = row.point, outcome = message.outcome })
      if entry.way == "to_and_fro" and not route.points[row.point + row.way] then
        row.way = -row.way
      end
      local following = row.point + (entry.way == "to_and_fro" and row.way or 1)
      row.point = entry.way == "once" and following > count and 0 or (following - 1) % count + 1
      row.ticket, row.left_x, row.left_z = 0, agent.pos.x, agent.pos.z
      aim(row, route.points)
    end
  end
  return false
end

routes.inputs = {
  ["route.*.pos"] = {
    type = "position",
    each = "routes",
    help = "The next point of this route. It moves on when an Operate that was given it ends.",
    read = function(agent, _, name)
      return (select(2, progress(agent, agent.methods.plan.routes[name])))
    end,
    given = function(agent, _, name, ticket)
      row_of(agent, agent.methods.plan.routes[name]).ticket = ticket
    end,
  },
  ["route.*.point"] = {
    type = "number",
    each = "routes",
    help = "Which point that is, from 1. It is 0 once a route that is followed `once` is over.",
    read = function(agent, _, name)
      local row = progress(agent, agent.methods.plan.routes[name])
      return row and row.point
    end,
  },
}

return routes
