-- The running nodes are a list of frames, each followed by its descendants. Only a parallel node makes it branch.

local host = require("host")

local stack = {}

--- The host copies the frames out at the end of a turn, so every think can use the same tables again.
---@type Visit[]
local spare = {}

--- A frame's `node` is its name, its type and what it does, so a node that is edited into another is not taken for it.
---@param key string
---@return string
function stack.name_of(key)
  return (key:match("^[^.]*"))
end

--- A frame is at its depth unless a parallel node has put others before it.
---@param frames Visit[]
---@param frame Visit
---@return integer? place Nothing, if it has ended.
local function place_of(frames, frame)
  return frames[frame.depth] == frame and frame.depth or table.find(frames, frame)
end
stack.place_of = place_of

--- The place after a frame and its descendants.
---@param frames Visit[]
---@param place integer
---@return integer
function stack.after(frames, place)
  local depth = frames[place].depth
  repeat
    place = place + 1
  until not frames[place] or frames[place].depth <= depth
  return place
end

---@param frames Visit[]
---@param frame Visit
---@return Visit? first
function stack.child(frames, frame)
  local following = frames[place_of(frames, frame) + 1]
  return following and following.depth > frame.depth and following or nil
end

---@param frames Visit[]
---@param frame Visit
---@return Visit[]
function stack.children(frames, frame)
  local found, place = {}, place_of(frames, frame) --[[@as integer]]
  for below = place + 1, stack.after(frames, place) - 1 do
    found[#found + 1] = frames[below].depth == frame.depth + 1 and frames[below] or nil
  end
  return found
end

---@param frames Visit[]
---@param frame Visit
---@return Visit?
function stack.parent(frames, frame)
  for place = place_of(frames, frame) - 1, 1, -1 do
    if frames[place].depth < frame.depth then
      return frames[place]
    end
  end
  return nil
end

--- Whether a frame is the other, or one of its descendants.
---@param frames Visit[]
---@param frame Visit
---@param other Visit
---@return boolean
function stack.is_under(frames, frame, other)
  local place, top = place_of(frames, frame), place_of(frames, other) --[[@as integer]]
  return place >= top and place < stack.after(frames, top)
end

--- Adds a frame as the last child of another.
---@param think Think
---@param node Behaviour
---@param parent Visit?
---@param target Memory|false
---@return Visit
function stack.push(think, node, parent, target)
  local frames, depth = think.frames, parent and parent.depth + 1 or 1
  think.pushed = think.pushed + 1
  local frame = spare[think.pushed] or host.new_row("stack")
  spare[think.pushed], frame.node, frame.depth, frame.count, frame.target = frame, node.key, depth, 0, target
  frame.mark = false
  -- A node with a lock has not started until it has that.
  frame.started_s = node.lock and -1 or think.now_s
  if frames[#frames] == parent then
    table.insert(frames, frame)
  else
    table.insert(frames, parent and stack.after(frames, place_of(frames, parent) --[[@as integer]]) or 1, frame)
  end
  if think.watched then
    think.unannounced = think.unannounced or {}
    table.insert(think.unannounced, frame)
  end
  return frame
end

return stack
