-- The nodes that stand for another: subgraphs, impulses, zones and stimuli.

local actor = require("actor")
local beside = require("beside")
local direction = require("graph.direction")
local host = require("host")
local params = require("graph.params")
local relevance = require("graph.relevance")
local resist = require("graph.resist")
local route = require("graph.route")
local run = require("graph.run")
local stack = require("graph.stack")
local stimuli = require("graph.stimuli")
local thinks = require("graph.thinks")

---@type table<string, NodeType>
local types = {}

---@alias Callee fun(think: Think, node: Behaviour, target: Memory|false): Behaviour?

--- A node that runs whichever other `callee` gives, with its `args` as parameters.
---@param callee Callee
---@param looks_inside boolean Whether it is relevant only if that is. A call that may lead back to itself cannot ask.
---@return NodeType
local function caller(callee, looks_inside)
  return {
    fails_with_child = true,
    obstacle = function(think, node, parent, target)
      local called, outer = callee(think, node, target), think.scope
      if not called or not looks_inside then
        return not called and "nothing_to_call" or nil
      end
      params.enter(think.agent, node.def, target)
      local is_relevant = relevance.check(think, called, parent, target)
      params.leave(outer)
      return not is_relevant and "no_child" or nil
    end,
    tick = function(think, node, frame)
      local child = think.resisting and stack.child(think.frames, frame) or nil
      local stays = child and resist.against(think, child) and think.graph.by_key[child.node]
      local called, outer = stays or callee(think, node, frame.target), think.scope
      params.enter(think.agent, node.def, frame.target)
      local status = called and run.only(think, called, frame) or "failure"
      params.leave(outer)
      return status
    end,
  }
end

---@type Callee
local function own_child(_, node)
  return node.children[1]
end

types.subgraph = caller(own_child, true)
types.subgraph.implied_by, types.subgraph.needs, types.subgraph.takes = "subgraph", { "subgraph" }, { "args" }
types.subgraph.is_on_routes = true

--- The node whose name an input gives.
types.call = caller(function(think, node, target)
  local name = node.def.call(think.agent, target)
  if name and name ~= "" and not think.graph.nodes[name] then
    host.warn(("`%s` calls `%s`, and there is no such node"):format(node.name, tostring(name)))
  end
  return think.graph.nodes[name or false]
end, false)
types.call.implied_by, types.call.needs, types.call.takes = "call", { "call" }, { "args" }

--- Where a zone's subgraph goes, for as long as the agent is inside and cannot resist.
types.zone = caller(function(think)
  local zone = direction.zone(think.method)
  return think.graph.nodes[zone and zone.subgraph or false]
end, false)

--- Whichever outcome makes a frame's parent go on to its next child.
---@param think Think
---@param frame Visit
---@return Status
local function onward(think, frame)
  local above = stack.parent(think.frames, frame)
  local parent = above and think.graph.by_key[above.node]
  if parent and parent.type.runs_several then
    return parent.def.ends_on == "success" and "failure" or "success"
  end
  return parent and parent.type.counts or "failure"
end

--- Only a side effect: a line in the trace, and its leaf's Act or signal. Its parent then goes on.
---@type Tick
local function side_effect(think, node, frame)
  local agent, leaf = think.agent, node.children[1]
  run.take_effect(think)
  thinks.stir(think)
  think.has_had_effect = true
  host.trace("plan", "log", { name = node.name, text = node.def.log })
  if leaf and leaf.act and not agent.lists.beside[8] then
    local act = beside.add(agent, think.methods)
    act.node = leaf.key
    actor.begin(agent, act, leaf.act, frame.target, "impulse", think.methods)
  elseif leaf and not leaf.act then
    run.try(think, leaf, frame)
    run.interrupt(think, stack.child(think.frames, frame))
  end
  return onward(think, frame)
end

--- A condition that refers to a behaviour. It runs that in place, redirects the stack to it, or only has an effect.
types.impulse = {
  implied_by = "impulse",
  needs = { "impulse" },
  takes = { "mode", "log" },
  obstacle = function(think, node, parent, target)
    if node.def.mode == "redirect" then
      return route.obstacle(think, think.graph.nodes[node.def.impulse], parent, target)
    end
    return relevance.of_first_child(think, node, parent, target)
  end,
  tick = function(think, node, frame)
    if node.def.mode == "redirect" then
      think.redirect = think.redirect
        or { to = think.graph.nodes[node.def.impulse], target = frame.target, is_impulse = true }
      return run.yield(think)
    elseif node.def.mode == "effect" then
      return side_effect(think, node, frame)
    end
    return run.only(think, node.children[1], frame)
  end,
}

--- An impulse that refers to nothing, and only writes a line in the trace.
types.log = {
  implied_by = "log",
  needs = { "log" },
  tick = side_effect,
}

--- The place that a stimulus has among a node's children. No Method names this type.
types.stimulus = {
  obstacle = function(think, node, parent)
    return stimuli.pick(think, node, function(row)
      return (relevance.check(think, node.children[1], parent, row.target))
    end)
  end,
  tick = function(think, node, frame)
    local row, plan = stimuli.find(think.agent, node.name), think.agent.plan
    frame.target = frame.count == 0 and row and row.target or frame.target
    frame.count = 1
    local outer = plan.event_in_hand
    plan.event_in_hand = row and row.event or 0
    local status = run.only(think, node.children[1], frame)
    plan.event_in_hand = outer
    return status
  end,
  stop = function(think, node)
    local _, place = stimuli.find(think.agent, node.name)
    table.remove(think.agent.lists.stimuli, place or 0)
    thinks.stir(think)
  end,
}

return types
