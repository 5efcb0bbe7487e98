-- The classic behaviour-tree nodes. To these, a child that is not relevant has failed.

local relevance = require("graph.relevance")
local resist = require("graph.resist")
local run = require("graph.run")
local stack = require("graph.stack")

---@type table<string, NodeType>
local types = {}

---@param child Behaviour
---@param status Status
---@param onward Status
---@return boolean
local function goes_on(child, status, onward)
  return status == onward or status == "failure" and child.is_optional
end

--- How a parent ends that has been through all its children.
---@param node Behaviour
---@param onward Status
---@return Status
local function last_word(node, onward)
  for _, child in ipairs(node.children) do
    if child.is_optional then
      return "success"
    end
  end
  return onward
end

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
    local status = run.one(think, node.children[place], frame)
    if not goes_on(node.children[place], status, onward) then
      return status
    end
  end
  return last_word(node, onward)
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
  local stays = running and (think.route and think.route.nodes[running] or resist.against(think, running_frame))
  local first = stays and table.find(node.children, running) or 1
  for place = first, #node.children do
    local child, status = node.children[place], nil
    local is_held = running_frame and stack.place_of(think.frames, running_frame)
    if running_frame and is_held and child == running and place == (held_place or place) then
      status = run.tick(think, child, running_frame)
    else
      status = run.try_in_place_of(think, child, frame, is_held and running_frame or nil) or "failure"
    end
    if not goes_on(child, status, onward) then
      frame.count, frame.mark = place, node.marks[place]
      return status
    end
  end
  return last_word(node, onward)
end

local ASKING = { check = true, sequence = true, selector = true, invert = true }

--- Whether a node is made only of conditions, and so succeeds at once whenever it is relevant.
---@param node Behaviour
---@return boolean
local function only_asks(node)
  if node.only_asks == nil then
    local asks = ASKING[node.def.type] == true and not node.leaves_notes and not node.is_optional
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
    if not node.resumes and not child.is_optional and not relevance.check(think, child, parent, target) then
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
    fails_with_child = onward == "success",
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

--- Whether a parallel node would fail as it began, for a child that cannot start.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return boolean
local function is_stillborn(think, node, frame)
  for _, child in ipairs(node.children) do
    if child.def.type == "set" then
      return false
    elseif not child.is_optional and not relevance.check(think, child, frame, frame.target) then
      return true
    end
  end
  return false
end

--- A parallel node's `count`, while it waits for a child that may not be interrupted before it ends so.
---@type table<integer|string, Status|integer>
local ENDING = { success = 2, failure = 3, [2] = "success", [3] = "failure" }

--- Ticks only the children that may not be interrupted.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param has_been_ticked table<Visit, boolean>
---@return Status
local function wind_down(think, node, frame, has_been_ticked)
  for _, child in ipairs(stack.children(think.frames, frame)) do
    local child_node = node.child_by_key[child.node]
    if not (child_node and resist.against(think, child)) then
      run.interrupt(think, child)
    elseif not has_been_ticked[child] then
      run.tick(think, child_node, child)
    end
  end
  return stack.child(think.frames, frame) and "running" or ENDING[frame.count] --[[@as Status]]
end

--- All children at once. It ends with the first failure, with the first success, or with the first to end at all.
types.parallel = {
  needs = { "children" },
  takes = { "ends_on" },
  runs_several = true,
  fails_with_child = true,
  is_on_routes = true,
  tick = function(think, node, frame)
    local ends_on = node.def.ends_on or "failure"
    local running, is_running = stack.children(think.frames, frame), false
    local is_new = frame.count == 0 or not running[1]
    local has_been_ticked = think.resisting and {}
    if ENDING[frame.count] and running[1] then
      return wind_down(think, node, frame, {})
    elseif is_new and think.displaced and ends_on == "failure" and is_stillborn(think, node, frame) then
      return "failure"
    end
    frame.count = 1
    for _, child in ipairs(running) do
      run.interrupt(think, not node.child_by_key[child.node] and child or nil)
    end
    for _, child in ipairs(node.children) do
      local own = nil
      for place, other in ipairs(running) do
        own = own or other.node == child.key and place or nil
      end
      if own and has_been_ticked then
        has_been_ticked[running[own]] = true
      end
      local status = own and run.tick(think, child, table.remove(running, own))
        or is_new and (run.try(think, child, frame) or "failure")
      local ends = status and status ~= "running" and (status == ends_on or ends_on == "first")
      if ends and not (status == "failure" and child.is_optional) then
        frame.count = ENDING[status] --[[@as integer]]
        return has_been_ticked and wind_down(think, node, frame, has_been_ticked) or status
      end
      is_running = is_running or status == "running"
    end
    return is_running and "running" or last_word(node, ends_on == "success" and "failure" or "success")
  end,
}

---@param tick Tick
---@param needs string?
---@return NodeType
local function decorator(tick, needs)
  return {
    needs = { "children", needs },
    most_children = 1,
    fails_with_child = true,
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
      elseif not run.may_go_round(think, node, frame) then
        return "failure"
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
