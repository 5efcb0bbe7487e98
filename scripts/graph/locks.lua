-- Locks keep branches apart. An agent's own lock is held by whichever running node names it, and a shared one is a claim
-- that lapses unless each think renews it. So no lock can outlast its node. It goes to whoever has waited longest.

local board = require("board")
local direction = require("graph.direction")
local stack = require("graph.stack")

local locks = {}

---@param think Think
---@param node Behaviour
---@return string? key Nothing, for a lock that is the agent's own.
local function shared_key(think, node)
  local scope = direction.scope(think.method.locks[node.lock].scope)
  return scope and scope .. "lock " .. node.lock
end

--- Whether a frame is in a branch that ends as soon as the node in hand does anything.
---@param think Think
---@param frame Visit
---@return boolean
local function is_outranked(think, frame)
  local displaced = think.displaced
  while displaced do
    local rival = displaced.is_rival and stack.place_of(think.frames, displaced.frame) and displaced.frame
    if rival and stack.is_under(think.frames, frame, rival) then
      return true
    end
    displaced = displaced.outer
  end
  return false
end

--- Whether something holds a node's lock that would go on beside it, were it to start under this frame.
---@param think Think
---@param node Behaviour
---@param parent Visit?
---@return boolean
function locks.is_held(think, node, parent)
  local frames, by_key = think.frames, think.graph.by_key
  for _, frame in ipairs(frames) do
    local holder = by_key[frame.node]
    local is_holding = holder and holder.lock == node.lock and frame.started_s >= 0
    if parent and is_holding and not stack.is_under(frames, parent, frame) then
      local is_replaced = not by_key[parent.node].type.runs_several and stack.is_under(frames, frame, parent)
      if not is_replaced and not is_outranked(think, frame) then
        return true
      end
    end
  end
  local key = shared_key(think, node)
  return key ~= nil and board.holder(key) == "other"
end

--- For a node that is passed over because another agent has its lock. It keeps its place for as long as it is.
---@param think Think
---@param node Behaviour
function locks.wait_in_line(think, node)
  local key = shared_key(think, node)
  if key and board.holder(key) == "other" then
    board.claim(key)
  end
end

--- Takes a node's lock, or keeps it.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return "taken"|"asked"|"locked"
function locks.take(think, node, frame)
  local key = shared_key(think, node)
  if key then
    board.claim(key)
  end
  if frame.started_s < 0 and locks.is_held(think, node, frame) then
    return "locked"
  elseif not key then
    return "taken"
  end
  local holder = board.holder(key)
  return holder == "self" and "taken" or holder and "locked" or "asked"
end

--- For a node that has just ended. One that ends at once on every think would otherwise keep a shared lock for good.
---@param think Think
---@param node Behaviour
function locks.release(think, node)
  for _, frame in ipairs(think.frames) do
    local other = think.graph.by_key[frame.node]
    if other and other.lock == node.lock then
      return
    end
  end
  local key = shared_key(think, node)
  if key then
    board.release(key)
  end
end

return locks
