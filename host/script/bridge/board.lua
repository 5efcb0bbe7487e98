-- The `board` module that scripts require. scripts/types/board.lua documents it.

---@type table<string, function>
local native = ...

local board = {
  order = native.order,
  give_order = native.give_order,
  get = native.shared,
  set = native.share,
  claim = native.claim,
  release = native.release,
  holder = native.holder,
  tell_squad = native.tell_squad,
}

function board.squad()
  if native.has_squad() == 0 then
    return nil
  end
  local name, order, ordered_at_s, size, alive = native.squad()
  return { name = name, order = order, ordered_at_s = ordered_at_s, size = size, alive = alive }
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

function board.zone_here()
  return zone_at(native.zone_here())
end

return table.freeze(board)
