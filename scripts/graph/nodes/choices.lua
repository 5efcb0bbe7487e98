-- The parents that pick one of their relevant children. They succeed when it does, and pick again when it fails.

local choosers = require("graph.choosers")
local handle = require("graph.handle")
local host = require("host")
local notes = require("graph.notes")
local params = require("graph.params")
local relevance = require("graph.relevance")
local resist = require("graph.resist")
local run = require("graph.run")
local stack = require("graph.stack")
local stimuli = require("graph.stimuli")

---@type table<string, NodeType>
local types = {}

---@alias Picker fun(think: Think, node: Behaviour, frame: Visit, candidates: Candidate[]): Candidate?

---@param think Think
---@param node Behaviour
---@param frame Visit
---@param failed table<Behaviour, boolean>
---@return Candidate[]
local function candidates_of(think, node, frame, failed)
  local running_frame, running = run.child(think, node, frame)
  local candidates = {}
  for _, child in ipairs(think.has_stimuli and node.with_stimuli or node.children) do
    ---@type boolean, Memory|false
    local is_relevant, target = false, false
    ---@type boolean?
    local is_new = true
    if child == running and running_frame then
      is_relevant, is_new = relevance.holds(think, child, running_frame)
      target = running_frame.target
    end
    if is_new and not failed[child] and (child.is_aside or not resist.against(think, running_frame, child)) then
      is_relevant, target = relevance.check(think, child, frame, frame.target)
    end
    candidates[#candidates + 1] = is_relevant
        and { name = child.name, node = child, target = target, is_running = not is_new }
      or nil
  end
  return candidates
end

---@param pick Picker
---@param reconsiders boolean Whether it is asked while a child is running.
---@return Tick
local function ticker(pick, reconsiders)
  return function(think, node, frame)
    local failed, is_excused = {}, false
    while true do
      local running_frame, running = run.child(think, node, frame)
      local is_over = running_frame and running and running.finished and running.finished(think, running, running_frame)
      local choice = running and { node = running, is_running = true }
      if not running or reconsiders and not is_over and not (think.route and think.route.nodes[running]) then
        local candidates = candidates_of(think, node, frame, failed)
        choice = candidates[1] and pick(think, node, frame, candidates)
      end
      if not choice then
        return is_excused and "success" or "failure"
      end
      local rival = not choice.node.is_aside and running_frame or nil
      local status = running_frame and choice.is_running and run.tick(think, choice.node, running_frame)
        or run.start_as_rival(think, choice.node, frame, choice.target, rival)
      if status ~= "failure" then
        return status
      end
      failed[choice.node], is_excused = true, is_excused or choice.node.is_optional
    end
  end
end

---@param pick Picker
---@param reconsiders boolean
---@param takes string[]?
---@return NodeType
local function chooser(pick, reconsiders, takes)
  local tick, obstacle = ticker(pick, reconsiders), relevance.of_any_child
  return { needs = { "children" }, takes = takes, hosts = true, is_on_routes = true, obstacle = obstacle, tick = tick }
end

--- A stimulus weighs what its behaviour does.
---@param node Behaviour
---@return live.Node
local function def_of(node)
  return node.def.type and node.def or node.children[1].def
end

--- At random, by each child's `weight`.
types.probabilistic = chooser(function(_, _, _, candidates)
  local total, chosen = 0, nil
  for _, candidate in ipairs(candidates) do
    local weight = def_of(candidate.node).weight or 1
    total = total + weight
    chosen = weight > 0 and host.random() * total < weight and candidate or chosen
  end
  return chosen
end, false)

--- The first that it has not chosen before in this life.
types.one_off = chooser(function(think, node, _, candidates)
  for _, candidate in ipairs(candidates) do
    if not notes.get(think.agent, node.name, false, "chose " .. candidate.name) then
      notes.set(think.agent, node.name, false, "chose " .. candidate.name, true)
      think.serial = think.serial + 1
      return candidate
    end
  end
  return nil
end, false)

types.one_off.obstacle = function(think, node, parent, target)
  for _, child in ipairs(think.has_stimuli and node.with_stimuli or node.children) do
    if
      not notes.get(think.agent, node.name, false, "chose " .. child.name)
      and relevance.check(think, child, parent, target)
    then
      return nil
    end
  end
  return "all_chosen"
end

---@param think Think
---@param child Behaviour
---@param parent Visit
---@return Visit?
local function frame_of(think, child, parent)
  for _, frame in ipairs(stack.children(think.frames, parent)) do
    if frame.node == child.key then
      return frame
    end
  end
  return nil
end

--- A node's `weight` times its considerations, times the best score among its children, to a depth.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param target Memory|false
---@param depth integer
---@param running Visit? The node's own frame. What is running under that is asked only whether it may go on.
---@return number
local function score(think, node, frame, target, depth, running)
  local def, best, outer = node.def, nil, think.scope
  local own = (def.weight or 1) * (def.consider and def.consider(think.agent, target) or 1)
  think.steps = think.steps + 1
  if depth > 0 and think.steps < relevance.MOST_STEPS then
    params.enter(think.agent, def, target)
    for _, child in ipairs(node.children) do
      local below = running and frame_of(think, child, running)
      local is_relevant, about = false, below and below.target or false
      if below then
        is_relevant = relevance.holds(think, child, below)
      elseif not child.is_aside then
        is_relevant, about = relevance.check(think, child, frame, target)
      end
      best = math.max(best or 0, is_relevant and score(think, child, frame, about, depth - 1, below) or 0)
    end
    params.leave(outer)
  end
  return math.min(1, own * (best or 1))
end

--- A stimulus scores what its behaviour does, for the event's source.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param candidate Candidate
---@return number
local function score_candidate(think, node, frame, candidate)
  local child, target = candidate.node, candidate.target
  local running = candidate.is_running and frame_of(think, child, frame) or nil
  if not child.def.type then
    local row = stimuli.find(think.agent, child.name)
    child, target = child.children[1], row and row.target or target
    running = running and frame_of(think, child, running)
    target = running and running.target or select(2, relevance.check(think, child, frame, target))
  end
  return score(think, child, frame, target, node.def.look_depth or 0, running)
end

--- The highest score above 0. Without a `bonus` for the running child, two alike would trade places on every think.
types.scored = chooser(function(think, node, frame, candidates)
  local best, best_score = nil, 0
  for _, candidate in ipairs(candidates) do
    local own = score_candidate(think, node, frame, candidate)
    if think.watched then
      host.explain("plan", { name = candidate.name, score = own })
    end
    own = own > 0 and candidate.is_running and own + (node.def.bonus or 0.1) or own
    if own > best_score or own == best_score and own > 0 and candidate.is_running then
      best, best_score = candidate, own
    end
  end
  return best
end, true, { "bonus", "look_depth" })

--- Whichever an entry of choosers.lua gives.
types.custom = chooser(function(think, node, frame, candidates)
  host.wake_at(0)
  return choosers[node.def.chooser].choose(think.agent, candidates, handle.new(think, node, frame))
end, true)
types.custom.needs = { "children", "chooser" }

return types
