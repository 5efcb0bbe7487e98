-- Joins a PlanMethod's nodes to one another and to their types. That is done once, and all its agents share the result.

local places = require("places")
local tasks = require("graph.tasks")
local types = require("graph.types")

--- By PlanMethod. A graph follows from that and the scripts alone, so this is no agent's state.
---@type table<table, Graph>
local bound = {}

---@type any
local NO_FIELDS = table.freeze({})

--- Gives a function for the arguments of a task, with its defaults. That gives nothing if one is not known.
---@param read live.Arguments?
---@param definition Task
---@return fun(agent: Agent, target: Memory|false): table?
local function arguments(read, definition)
  return function(agent, target)
    local given, lacking = {}, nil
    if read then
      given, lacking = read(agent, target)
    end
    for name, param in next, definition.params or {} do
      if given[name] == nil then
        given[name] = param.default
      end
    end
    return not lacking and given or nil
  end
end

--- The game's Operates that a leaf cannot do without.
---@param def live.Node
---@param methods Methods
---@return string[]
local function operates_needed(def, methods)
  local needed = { def.operate }
  for _, name in ipairs(def.act and methods.acts[def.act].operates or {}) do
    needed[#needed + 1] = not methods.operates[name].optional and (methods.operates[name].operate or name) or nil
  end
  return def.task and tasks[def.task].needs or needed
end

---@param first live.Conditions?
---@param second live.Conditions?
---@return live.Conditions|false
local function both(first, second)
  if not (first and second) then
    return first or second or false
  end
  return function(agent, target)
    local holds, unmet = first(agent, target)
    if holds then
      return second(agent, target)
    end
    return false, unmet
  end
end

---@param name string
---@param key string
---@param node_type NodeType
---@param def live.Node
---@return Behaviour
local function new_node(name, key, node_type, def)
  return {
    name = name,
    key = key,
    def = def,
    type = node_type,
    tick = node_type.tick,
    obstacle = node_type.obstacle or false,
    finished = node_type.finished or false,
    children = {},
    marks = NO_FIELDS,
    with_stimuli = false,
    child_by_key = {},
    tag_mask = 0,
    tags_wanted = 0,
    when = both(def.when, def.tests),
    about = def.about or false,
    suits = def.suits or false,
    avoids_failed = def.avoid_failed_s ~= nil,
    is_optional = def.optional == true,
    lock = def.lock or false,
    -- An effect interrupts nothing.
    is_aside = def.mode == "effect" or def.type == "log",
    picks_target = def.about ~= nil,
    may_be_forbidden = def.allowed == false,
    may_be_barred = def.allowed == false,
    has_timeout = def.timeout_s ~= nil,
    resumes = def.resume == true,
    may_be_hindered = (def.cooldown_s or def.avoid_failed_s or def.lock or def.enter_when) and true or false,
    leaves_notes = (def.cooldown_s or def.avoid_failed_s or def.lock or def.resume) and true or false,
    judged_in = 0,
    judged_for = false,
    is_relevant = false,
    target = false,
  }
end

---@param def live.Node
---@param method live.GraphPlanMethod
---@param methods Methods
---@return Behaviour
local function bind_node(def, method, methods)
  local does = def.act or def.operate or def.task or def.planner or ""
  local node = new_node(def.name, def.name .. "." .. def.type .. "." .. does, types[def.type], def)
  for _, tags in ipairs({ def.tags, def.unless_tags }) do
    for _, tag in ipairs(tags) do
      local bit = bit32.lshift(1, method.tags[tag].index - 1)
      node.tag_mask = bit32.bor(node.tag_mask, bit)
      node.tags_wanted = tags == def.tags and bit32.bor(node.tags_wanted, bit) or node.tags_wanted
    end
  end
  node.needs, node.act = operates_needed(def, methods), def.act or def.operate and "do_" .. def.operate
  node.read = def.task and arguments(def.args, tasks[def.task])
  node.may_be_barred = node.may_be_barred or node.tag_mask ~= 0
  node.obstacle = (not node.type.is_leaf or node.needs[1] or def.act) and node.obstacle
  return node
end

---@param children Behaviour[]
---@param node Behaviour
---@param before string?
local function insert(children, node, before)
  local place = 1
  for index, sibling in ipairs(children) do
    place = sibling.name == before and index or place
  end
  table.insert(children, place, node)
end

---@param graph Graph
---@param name string
---@param node string
---@param place live.Place|live.Stimulus|live.Invitation
local function add_stimulus(graph, name, node, place)
  local parent, stimulus = graph.nodes[place.into], new_node(name, name .. ".stimulus", types.stimulus, NO_FIELDS)
  stimulus.children[1], graph.by_key[stimulus.key], parent.child_by_key[stimulus.key] =
    graph.nodes[node], stimulus, stimulus
  stimulus.is_aside = graph.nodes[node].is_aside
  parent.with_stimuli = parent.with_stimuli or table.clone(parent.children)
  insert(parent.with_stimuli --[[@as Behaviour[] ]], stimulus, place.before)
end

---@param graph Graph
local function join(graph)
  local method, nodes = graph.method, graph.nodes
  for _, def in ipairs(method.nodes) do
    local children = nodes[def.name].children
    for place, name in ipairs(def.children) do
      children[place] = nodes[name]
    end
    children[#children + 1] = nodes[def.subgraph or def.mode ~= "redirect" and def.impulse or false]
    graph.takes_zones = graph.takes_zones or def.type == "zone"
    graph.may_resist = graph.may_resist or def.interruptible == false or def.planner ~= nil
    graph.awaited[def.wait_for or false] = true
    for _, transition in ipairs(def.type == "states" and def.transitions or {}) do
      local listeners = graph.listeners[transition.event or false] or {}
      graph.listeners[transition.event or false], listeners[#listeners + 1] = listeners, def.name
    end
  end
  for _, style in ipairs(method.styles) do
    for _, name in ipairs(style.forbid) do
      nodes[name].may_be_forbidden, nodes[name].may_be_barred = true, true
    end
  end
  for _, custom in ipairs(method.custom) do
    insert(nodes[custom.into].children, nodes[custom.name], custom.before)
  end
  for _, stimulus in ipairs(method.stimuli) do
    add_stimulus(graph, stimulus.name, stimulus.node or stimulus.name, stimulus)
  end
  for _, def in ipairs(method.nodes) do
    if def.invites then
      add_stimulus(graph, "invitation to " .. def.name, def.name, def.invites)
    end
    for _, child in ipairs(nodes[def.name].children) do
      nodes[def.name].child_by_key[child.key] = child
    end
    if nodes[def.name].type.counts then
      nodes[def.name].marks = places.marks(nodes[def.name].children, "name")
    end
  end
end

---@param method live.GraphPlanMethod
---@param methods Methods
---@return Graph
local function graph_of(method, methods)
  if bound[method] then
    return bound[method]
  end
  local graph = { method = method, nodes = {}, by_key = {}, outfit = false, takes_zones = false, guest_methods = {} }
  graph.awaited, graph.listeners, graph.may_resist = {}, {}, false
  for _, act in ipairs(methods.acts) do
    graph.may_resist = graph.may_resist or not act.interruptible
  end
  for _, def in ipairs(method.nodes) do
    local node = bind_node(def, method, methods)
    graph.nodes[node.name], graph.by_key[node.key] = node, node
  end
  graph.root = graph.nodes[method.root]
  join(graph)
  bound[method] = graph
  return graph
end

return { graph_of = graph_of }
