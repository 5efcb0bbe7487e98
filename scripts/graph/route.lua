-- Redirects. The running stack is moved to where a node lives, and stays there until that node ends: the conditions on the
-- way are waived, and only what ranks above the impulse can interrupt it.

local host = require("host")
local notes = require("graph.notes")
local relevance = require("graph.relevance")
local resist = require("graph.resist")
local run = require("graph.run")
local stack = require("graph.stack")

local route = {}

local MOST_REDIRECTS = 8

--- The first path from one node down to another.
---@param from Behaviour
---@param to Behaviour
---@param seen table<Behaviour, boolean>
---@return Behaviour[]?
local function path(from, to, seen)
  if from == to then
    return { to }
  end
  seen[from] = true
  for _, child in ipairs(from.type.is_on_routes and from.children or {}) do
    local rest = not seen[child] and path(child, to, seen)
    if rest then
      table.insert(rest, 1, from)
      return rest
    end
  end
  return nil
end

--- A node that the root does not lead to is its own root while it runs.
---@param think Think
---@param to Behaviour
---@param fork_depth integer Where the stack left the impulse's branch.
---@param origin string|false The key of that branch.
---@return Behaviour[]
local function take(think, to, fork_depth, origin)
  local way = path(think.graph.root, to, {}) or { to }
  think.root, think.route = way[1], { to = to, nodes = {}, fork_depth = fork_depth, origin = origin }
  for _, node in ipairs(way) do
    think.route.nodes[node] = true
  end
  return way
end

--- Why an impulse cannot redirect to a node. Tags, styles, its cooldown and the Operates that it needs are not waived.
---@type Obstacle
function route.obstacle(think, to, parent, target)
  if resist.against(think, think.frames[1], to) then
    return "uninterruptible"
  end
  for _, frame in ipairs(think.frames) do
    if frame.node == to.key then
      return "running_already"
    end
  end
  for _, node in ipairs(path(think.graph.root, to, {}) or { to }) do
    local reason, detail = relevance.barred(think, node)
    if reason then
      return reason, detail
    end
  end
  local reason, detail = relevance.cooling(think, to)
  if not reason and to.type.is_leaf and to.obstacle then
    return to.obstacle(think, to, parent, target)
  end
  return reason, detail
end

---@param agent Agent
---@param name string?
---@param target Memory?
function route.force(agent, name, target)
  notes.set(agent, false, false, "forced", name)
  notes.set(agent, false, false, "forced_target", target)
end

--- Takes up a redirect that is under way, or one that has been forced from outside.
---@param think Think
function route.resume(think)
  local agent, has_any = think.agent, false
  for _, note in ipairs(agent.lists.notes) do
    has_any = has_any or note.key == "forced" or note.key == "fork_depth"
  end
  if not has_any then
    return
  end
  local forced = think.graph.nodes[notes.get(agent, false, false, "forced") or false]
  if forced then
    think.redirect = { to = forced, target = notes.get(agent, false, false, "forced_target") or false }
    route.force(agent, nil, nil)
    route.follow(think)
    return
  end
  for _, frame in ipairs(think.frames) do
    local node, fork_depth = think.graph.by_key[frame.node], notes.get(agent, frame.node, false, "fork_depth")
    if node and fork_depth then
      take(think, node, fork_depth, notes.get(agent, frame.node, false, "origin"))
    end
  end
end

--- Moves the stack as `think.redirect` asks.
---@param think Think
---@return boolean has_moved
function route.follow(think)
  local redirect = think.redirect --[[@as Redirect]]
  think.redirect, think.redirects = false, think.redirects + 1
  host.wake_at(0)
  if think.redirects > MOST_REDIRECTS then
    host.warn(("impulses redirect to one another without end, as to `%s`"):format(redirect.to.name))
    run.interrupt(think, think.frames[1])
    return false
  end

  local way, shared = take(think, redirect.to, 0, false), nil
  ---@type Visit?
  local frame = think.frames[1]
  while frame and frame.depth < #way and frame.node == way[frame.depth].key do
    shared, frame = frame, stack.child(think.frames, frame)
    -- The impulse may be in any branch of a parallel node, so all of those end.
    if stack.children(think.frames, shared)[2] then
      break
    end
  end
  local fork_depth, origin = shared and shared.depth or 0, redirect.is_impulse and frame and frame.node or false
  think.route.fork_depth, think.route.origin = fork_depth, origin
  for _, branch in ipairs(shared and stack.children(think.frames, shared) or { frame }) do
    run.interrupt(think, branch)
  end

  local target = redirect.target
  for depth = fork_depth + 1, #way do
    target = way[depth].picks_target and relevance.pick_target(think, way[depth], target) or target
    shared = stack.push(think, way[depth], shared, target)
  end
  if not redirect.to.lock then
    run.resume(think, redirect.to, shared --[[@as Visit]])
  end
  notes.set(think.agent, redirect.to.key, false, "fork_depth", fork_depth, true)
  notes.set(think.agent, redirect.to.key, false, "origin", origin, true)
  return true
end

--- For a list whose child on the route has failed. Below the fork it was entered only for that child, so it fails too.
--- At the fork, the children that the redirect had shut out have their turn again.
---@type Tick
function route.give_up(think, node, frame)
  if not think.route or frame.depth > think.route.fork_depth then
    return "failure"
  end
  think.route = false
  return node.tick(think, node, frame)
end

--- How many of a list's first children may interrupt the one that is running.
---@param think Think
---@param children Behaviour[]
---@param frame Visit
---@param running Behaviour?
---@return number
function route.rivals(think, children, frame, running)
  local taken = think.route
  if not taken or not taken.nodes[running or false] or (taken.origin and frame.depth < taken.fork_depth) then
    return math.huge
  end
  for place, child in ipairs(frame.depth == taken.fork_depth and children or {}) do
    if child.key == taken.origin then
      return place - 1
    end
  end
  return 0
end

return route
