-- The classic behaviour-tree nodes. To these, a child that is not relevant has failed.

local relevance = require("graph.relevance")
local run = require("graph.run")
local stack = require("graph.stack")

---@type table<string, NodeType>
local types = {}

--- Goes on from the running child, while children end as `onward`.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param onward Status
---@return Status
local function with_memory(think, node, frame, onward)
  local _, running = run.child(think, node, frame)
  for place = run.place(node, frame, running), #node.children do
    frame.count, frame.mark = place, node.marks[place]
    local status = run.only(think, node.children[place], frame)
    if status ~= onward then
      return status
    end
  end
  return onward
end

--- Begins at the first child on every think. The running one is ended only once an earlier one is about to last.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param onward Status
---@return Status
local function without_memory(think, node, frame, onward)
  local running_frame, running = run.child(think, node, frame)
  local held_place = running and run.place(node, frame, running)
  local first = running and think.route and think.route.nodes[running] and table.find(node.children, running) or 1
  for place = first, #node.children do
    local child, status = node.children[place], nil
    local is_held = running_frame and stack.place_of(think.frames, running_frame)
    if running_frame and is_held and child == running and place == (held_place or place) then
      status = run.tick(think, child, running_frame)
    else
      status = run.try_in_place_of(think, child, frame, is_held and running_frame or nil) or "failure"
    end
    if status ~= onward then
      frame.count, frame.mark = place, node.marks[place]
      return status
    end
  end
  return onward
end

local ASKING = { check = true, sequence = true, selector = true, invert = true }

--- Whether a node is made only of conditions, and so succeeds at once whenever it is relevant.
---@param node Behaviour
---@return boolean
local function only_asks(node)
  if node.only_asks == nil then
    local asks = ASKING[node.def.type] == true and not node.leaves_notes
    for _, child in ipairs(node.children) do
      asks = asks and only_asks(child)
    end
    node.only_asks = asks
  end
  return node.only_asks == true
end

--- It looks past its opening conditions. Were it to start and fail on one, it would interrupt a lower branch for nothing.
---@type Obstacle
local function of_opening(think, node, parent, target)
  for _, child in ipairs(node.children) do
    if not node.resumes and not relevance.check(think, child, parent, target) then
      return "no_child"
    elseif not only_asks(child) then
      break
    end
  end
  return nil
end

---@param onward Status
---@param obstacle Obstacle
---@return NodeType
local function in_order(onward, obstacle)
  return {
    needs = { "children" },
    takes = { "memory" },
    counts = onward,
    is_on_routes = true,
    obstacle = obstacle,
    tick = function(think, node, frame)
      return (node.def.memory == false and without_memory or with_memory)(think, node, frame, onward)
    end,
  }
end

--- Each child in turn, until one fails.
types.sequence = in_order("success", of_opening)
--- Each child in turn, until one succeeds.
types.selector = in_order("failure", relevance.of_any_child)

--- All children at once. It ends with the first failure, with the first success, or with the first to end at all.
types.parallel = {
  needs = { "children" },
  takes = { "ends_on" },
  runs_several = true,
  is_on_routes = true,
  tick = function(think, node, frame)
    local ends_on = node.def.ends_on or "failure"
    local running, is_running = stack.children(think.frames, frame), false
    local is_new = frame.count == 0 or not running[1]
    frame.count = 1
    for _, child in ipairs(running) do
      run.interrupt(think, not node.child_by_key[child.node] and child or nil)
    end
    for _, child in ipairs(node.children) do
      local own = nil
      for place, other in ipairs(running) do
        own = own or other.node == child.key and place or nil
      end
      local status = own and run.tick(think, child, table.remove(running, own))
        or is_new and (run.try(think, child, frame) or "failure")
      if status and status ~= "running" and (status == ends_on or ends_on == "first") then
        return status
      end
      is_running = is_running or status == "running"
    end
    return is_running and "running" or ends_on == "success" and "failure" or "success"
  end,
}

---@param tick Tick
---@param needs string?
---@return NodeType
local function decorator(tick, needs)
  return {
    needs = { "children", needs },
    most_children = 1,
    is_on_routes = true,
    obstacle = relevance.of_first_child,
    tick = tick,
  }
end

---@type Tick
local function pass_through(think, node, frame)
  return run.only(think, node.children[1], frame)
end

--- Any node may have `timeout_s` or `cooldown_s`. These two are for where a node is shared, and only one use should.
types.timeout, types.cooldown = decorator(pass_through, "timeout_s"), decorator(pass_through, "cooldown_s")

types.invert = decorator(function(think, node, frame)
  local status = pass_through(think, node, frame)
  return status == "running" and status or status == "success" and "failure" or "success"
end)

function types.invert.obstacle(think, node, parent, target)
  local child = node.children[1]
  return only_asks(child) and relevance.check(think, child, parent, target) and "condition" or nil, child.name
end

--- So many rounds that take no time may be made in one think.
local MOST_ROUNDS = 100

--- Runs its child again while that ends as `onward`, up to `times` in all, or else without end.
---@param onward Status
---@return NodeType
local function repeater(onward)
  local node_type = decorator(function(think, node, frame)
    local times, rounds = node.def.times, 0
    if times and frame.count >= times and not stack.child(think.frames, frame) then
      return onward
    end
    repeat
      rounds = stack.child(think.frames, frame) and rounds or rounds + 1
      local status = pass_through(think, node, frame)
      if status ~= onward then
        return status
      end
      frame.count = frame.count + 1
      if times and frame.count >= times then
        return status
      end
    until rounds >= (times and MOST_ROUNDS or 1)
    return run.yield(think)
  end)
  node_type.takes, node_type.counts = { "times" }, onward
  return node_type
end

types["repeat"], types.retry = repeater("success"), repeater("failure")
types.retry.obstacle = nil

return types
