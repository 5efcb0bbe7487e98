-- The parents that go down their children in order, passing over those that are not relevant.

local relevance = require("graph.relevance")
local resist = require("graph.resist")
local route = require("graph.route")
local run = require("graph.run")
local stack = require("graph.stack")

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
    local is_excused = false
    for place, child in ipairs(children) do
      local status = nil
      if child == running and running_frame then
        local needs_another_target
        status, needs_another_target = run.tick(think, child, running_frame)
        status = needs_another_target and run.try(think, child, frame) or status
        if status == "failure" and rivals < math.huge and think.redirects == 0 then
          return route.give_up(think, node, frame)
        end
        running, rivals = nil, math.huge
      elseif place <= rivals then
        local is_relevant, target = relevance.check(think, child, frame, frame.target)
        if is_relevant and child.is_aside then
          run.start(think, child, frame, target)
        elseif is_relevant and running and resist.against(think, running_frame, child) then
          relevance.explain(think, child, "uninterruptible", running.name)
        elseif is_relevant then
          status = run.start_as_rival(think, child, frame, target, running and running_frame)
          if not (running and running_frame and stack.place_of(think.frames, running_frame)) then
            running, rivals = nil, math.huge
          end
        end
      end
      if status == "running" or status == "success" then
        return status
      end
      is_excused = is_excused or status == "failure" and child.is_optional
    end
    return is_excused and "success" or "failure"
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
    status, running = status and run.excused(running or node.children[place], status), nil
    if status == "running" or status == "failure" then
      return status
    end
  end
  return status
end

--- It fails when a child does.
types.sequential = {
  counts = "success",
  fails_with_child = true,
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
  fails_with_child = true,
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
    if is_new_round then
      return run.yield(think)
    end
    return run.may_go_round(think, node, frame) and node.tick(think, node, frame) or "failure"
  end,
}

return types
