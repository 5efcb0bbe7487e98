-- The `board` module that scripts require. scripts/types/board.lua documents it.

---@type table<string, function>, table
local native, bridge = ...

local board = {
  give_order = native.give_order,
  get = native.shared,
  claim = native.claim,
  release = native.release,
  holder = native.holder,
  tell_squad = native.tell_squad,
}

function board.set(key, value, about)
  native.share(key, value, about and about._index or -1)
end

function board.tell(to, range_m, event, memory)
  native.tell(to, range_m, event or "memory.told", memory and memory._index or -1)
end

--- By digest. A game may send endless different routes, so this starts afresh when it is full.
local routes, points_held = {}, 0

function board.route(name)
  local digest = native.route_digest(name)
  if digest and not routes[digest] then
    if points_held > 100000 then
      routes, points_held = {}, 0
    end
    routes[digest] = table.freeze({ digest = digest, points = table.freeze(native.route_points(name)) })
    points_held = points_held + 8 + #routes[digest].points
  end
  return digest and routes[digest]
end

--- Nothing on the board changes during a turn, so each answer is kept for the rest of it.
---@generic Answer
---@param ask fun(): Answer
---@return fun(): Answer
local function once_in_a_turn(ask)
  local answer, turn = nil, 0
  return function()
    if turn ~= bridge.turn then
      answer, turn = ask(), bridge.turn
    end
    return answer
  end
end

board.squad = once_in_a_turn(function()
  if native.has_squad() == 0 then
    return nil
  end
  local name, order, ordered_at_s, size, alive = native.squad()
  return { name = name, order = order, ordered_at_s = ordered_at_s, size = size, alive = alive }
end)

local order, order_name, order_turn = nil, nil, 0

function board.order(name)
  if order_turn ~= bridge.turn or order_name ~= name then
    order, order_name, order_turn = native.order(name), name, bridge.turn
  end
  return order
end

--- By digest. A game may send endless different zones, so this starts afresh when it is full.
local zones, zones_held = {}, 0

---@param index integer?
---@return table?
local function zone_at(index)
  if not index or index < 0 then
    return nil
  end
  local digest = native.zone_digest(index)
  if not zones[digest] then
    if zones_held == 4096 then
      zones, zones_held = {}, 0
    end
    zones[digest], zones_held = native.zone(index), zones_held + 1
  end
  return zones[digest]
end

function board.zone(name)
  return zone_at(native.zone_named(name))
end

board.zone_here = once_in_a_turn(function()
  return zone_at(native.zone_here())
end)

return table.freeze(board)
