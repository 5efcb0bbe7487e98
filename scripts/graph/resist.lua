-- What may not be interrupted: a node, an Act or a guest's plan that says so, and with it the whole path from the root.
-- Only the loss of a target, a time-out, or a plan forced from outside ends it early.

local actor = require("actor")
local guests = require("graph.guests")
local stack = require("graph.stack")

local resist = {}

--- Whichever definition says that a running node must be left to finish.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return live.Node|live.Act|live.Plan|nil
local function resister(think, node, frame)
  local agent, acts = think.agent, think.methods.acts
  if frame.started_s < 0 or node.finished and node.finished(think, node, frame) then
    return nil
  elseif node.def.interruptible == false then
    return node.def
  elseif not node.type.is_leaf then
    return nil
  end
  local is_guest = frame.count == 1 and node.def.planner ~= nil and node.def.planner == agent.plan.guest
  local own = agent.act.name and (is_guest or agent.act.node == frame.node) and agent.act.name
  for _, act in ipairs(agent.lists.beside) do
    own = own or act.node == frame.node and act.name
  end
  if acts[own] and not acts[own].interruptible then
    return acts[own]
  end
  return is_guest and guests.tell(agent, think.method, "uninterruptible") or nil
end

--- Fills `think.resisting`. To be called before any node is ticked.
---@param think Think
function resist.find(think)
  local frames, by_key = think.frames, think.graph.by_key
  for _, frame in ipairs(frames) do
    local definition = by_key[frame.node] and resister(think, by_key[frame.node], frame)
    local path = {}
    for _, above in ipairs(definition and frames or path) do
      if stack.is_under(frames, frame, above) then
        local node = by_key[above.node]
        definition = node and (above.target or not node.picks_target) and definition or nil
        table.insert(path, above)
      end
    end
    for _, above in ipairs(definition and path or {}) do
      think.resisting = think.resisting or {}
      think.resisting[above] = think.resisting[above] or definition
    end
  end
end

--- Whether a running branch keeps a rival out.
---@param think Think
---@param frame Visit?
---@param rival Behaviour?
---@return boolean
function resist.against(think, frame, rival)
  local definition = think.resisting and frame and think.resisting[frame]
  return definition and not actor.yields_to(definition, rival and rival.name) or false
end

return resist
