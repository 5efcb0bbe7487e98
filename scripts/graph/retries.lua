-- Which nodes a failed Act counts against: its leaf, and each parent that has no other way to go and so fails with it.

local acts = require("graph.acts")
local failed_work = require("failed_work")
local stack = require("graph.stack")

local retries = {}

--- For a node that has just ended.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param outcome string
function retries.note(think, node, frame, outcome)
  if outcome == "success" then
    failed_work.clear(think.agent, node.name, frame.target)
  end
  local is_blamed = outcome == "failure"
  if node.type.is_leaf then
    is_blamed = is_blamed and acts.has_failed(frame)
  else
    is_blamed = is_blamed and think.blamed_depth == frame.depth + 1 and node.type.fails_with_child == true
  end
  if is_blamed then
    failed_work.note(think.agent, node.name, frame.target, frame.started_s)
  end
  think.blamed_depth = is_blamed and frame.depth or 0
end

--- Whether a node is to fail without being tried. A `retry` with `times` that is under way has all its tries.
---@param think Think
---@param node Behaviour
---@param parent Visit?
---@param target Memory|false
---@return boolean
function retries.are_spent(think, node, parent, target)
  if not failed_work.is_left_alone(think.agent, node.name, target) then
    return false
  end
  while parent do
    local def = think.graph.by_key[parent.node].def
    if def.type == "retry" and def.times and parent.started_s < think.now_s then
      return false
    end
    parent = stack.parent(think.frames, parent)
  end
  return true
end

return retries
