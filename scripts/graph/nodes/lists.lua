-- The parents that go down their children in order, passing over those that are not relevant.

local relevance = require("graph.relevance")
local route = require("graph.route")
local run = require("graph.run")

---@type table<string, NodeType>
local types = {}

--- The first relevant child runs, and a higher one interrupts a lower. When one fails, the next has its turn.
types.prioritized = {
  implied_by = "children",
  needs = { "children" },
  hosts = true,
  is_on_routes = true,
  obstacle = relevance.of_any_child,
  tick = function(think, node, frame)
    local children = think.has_stimuli and node.with_stimuli or node.children
    local running_frame, running = run.child(think, node, frame)
    local rivals = think.route and route.rivals(think, children, frame, running) or math.huge
    for place, child in ipairs(children) do
      local status = nil
      if child == running and running_frame then
        status = run.tick(think, child, running_frame)
        if status == "failure" and rivals < math.huge and think.redirects == 0 then
          return route.give_up(think, node, frame)
        end
        running, rivals = nil, math.huge
      elseif place <= rivals then
        local is_relevant, target = relevance.check(think, child, frame, frame.target)
        if is_relevant and child.is_aside then
          run.start(think, child, frame, target)
        elseif is_relevant then
          run.interrupt(think, running and running_frame)
          status, running, rivals = run.start(think, child, frame, target), nil, math.huge
        end
      end
      if status == "running" or status == "success" then
        return status
      end
    end
    return "failure"
  end,
}

--- Runs the relevant children in turn, from the one that `count` is at.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return Status? status Nothing, if none was relevant.
local function go_through(think, node, frame)
  local running_frame, running = run.child(think, node, frame)
  local status = nil
  for place = run.place(node, frame, running), #node.children do
    frame.count, frame.mark = place, node.marks[place]
    status = running_frame and running and run.tick(think, running, running_frame)
      or run.try(think, node.children[place], frame)
      or status
    running = nil
    if status == "running" or status == "failure" then
      return status
    end
  end
  return status
end

--- It fails when a child does.
types.sequential = {
  counts = "success",
  needs = { "children" },
  is_on_routes = true,
  obstacle = relevance.of_any_child,
  tick = function(think, node, frame)
    local has_begun = frame.count > 1
    return go_through(think, node, frame) or has_begun and "success" or "failure"
  end,
}

--- As `sequential`, and round again, until a child fails or none is relevant.
types.looping = {
  counts = "success",
  needs = { "children" },
  is_on_routes = true,
  obstacle = relevance.of_any_child,
  tick = function(think, node, frame)
    local is_new_round = frame.count == 0 and not run.child(think, node, frame)
    local status = go_through(think, node, frame)
    if status == "running" or status == "failure" or is_new_round and not status then
      return status or "failure"
    end
    frame.count, frame.mark = 0, false
    return is_new_round and run.yield(think) or node.tick(think, node, frame)
  end,
}

return types
