-- The graph planner runs a behaviour graph, as Halo 2's did. This file is the order of one think.
-- scripts/graph/ has the parts: nodes/ the types of node, and tasks.lua, tests.lua and choosers.lua what a project adds to.

local acts = require("graph.acts")
local bind = require("graph.bind")
local direction = require("graph.direction")
local guests = require("graph.guests")
local notes = require("graph.notes")
local params = require("graph.params")
local plans = require("plans")
local resist = require("graph.resist")
local route = require("graph.route")
local run = require("graph.run")
local stimuli = require("graph.stimuli")
local thinks = require("graph.thinks")

local graph = {}

local NONE = table.freeze({})

graph.help = "A behaviour graph for squads and bosses, with orders, styles and stimuli."
graph.fields = require("fields.graph")
graph.inputs = require("graph.inputs")
graph.sifts = true
graph.starter = require("starters.graph")
graph.grammar = { types = require("graph.types"), tasks = require("graph.tasks") }

graph.state = {
  plan = {
    is_thinking = false,
    -- The name of the planner of another kind that has the Plan.
    guest = false,
  },
  -- The key of the node that the Act is for.
  act = { node = false },
  lists = {
    -- The running nodes, each before its descendants. What `count` counts is up to the node's type.
    -- Where that is a child's place, `mark` finds it again after an edit.
    stack = { node = false, depth = 0, started_s = 0, count = 0, mark = false, target = false },
    notes = { node = false, is_brief = false, is_of_object = false, object = false, key = false, value = false },
    params = { param = false, type = false, value = false, x = 0, y = 0, z = 0 },
    -- `tells` stands for where its event happened.
    stimuli = { stimulus = false, until_s = 0, lasts_s = 0, target = false, event = 0, tells = 0 },
    -- The events since the last think that a `wait_for` names, and that none was waiting for.
    unclaimed_events = { event = false, is_late = false },
  },
}

---@param think Think
local function run_root(think)
  local root, frame = think.root, think.frames[1]
  if frame and frame.node ~= root.key then
    run.interrupt(think, frame)
  elseif frame and run.tick(think, root, frame) == "running" then
    return
  elseif frame then
    -- A graph that has come to its end begins again at once, unless that could do something twice in one think.
    if think.has_had_effect or frame.started_s == think.now_s then
      return thinks.stir(think)
    end
    think.root, think.route = think.graph.root, false
  end
  run.try(think, think.root, nil)
end

---@param agent Agent
---@param retrieved Memory[]
---@param method live.GraphPlanMethod
---@param methods Methods
function graph.choose(agent, retrieved, method, methods)
  local think = thinks.begin(agent, retrieved, bind.graph_of(method, methods), methods)
  if agent.plan.name and not think.frames[1] then
    -- It is from when the mind had another kind of planner.
    plans.drop(agent, "swapped")
  end
  local has_notes = agent.lists.notes[1] ~= nil
  if has_notes then
    notes.prune(agent)
  end
  if think.graph.may_resist then
    resist.find(think)
  end
  if agent.lists.stimuli[1] then
    stimuli.expire(think)
  end
  direction.update(think)
  if has_notes then
    route.resume(think)
  end
  run_root(think)
  while think.redirect and route.follow(think) do
    run_root(think)
  end
  if agent.lists.unclaimed_events[1] then
    acts.drop_unclaimed(think)
  end
  agent.plan.is_thinking = false
end

---@param agent Agent
---@param method live.GraphPlanMethod
---@param methods Methods
function graph.die(agent, method, methods)
  local own = agent.plan.guest and guests.method(method, agent.plan.guest)
  local die = own and require("planners")[own.kind].die
  if own and die then
    local its_methods = table.clone(methods)
    its_methods.plan, agent.act.node = own, false
    die(agent, own, its_methods)
  end
end

--- Its guests are under the names of their kinds.
---@param kind string
---@param method live.GraphPlanMethod
---@return boolean
function graph.hosts(kind, method)
  return method[kind] ~= nil
end

--- Its nodes and inputs have asked to be woken when they need to be.
---@return number until_s
function graph.steady_until()
  return math.huge
end

--- A node that is forced from outside is run as an impulse would redirect to it.
---@param agent Agent
---@param choice Choice
function graph.begin(agent, choice)
  plans.drop(agent, "redirected")
  route.force(agent, choice.name, choice.target)
end

---@param agent Agent
---@param event Message
---@param source Memory?
---@param method live.GraphPlanMethod
function graph.hear(agent, event, source, method)
  if event.name == "graph.set" and method.params[event.data.param] then
    params.write(agent, event.data.param, event.data.to, method)
  end
  stimuli.hear(agent, event, source, method)
  local bound = bind.graph_of(method, agent.methods)
  if bound.awaited[event.name] then
    acts.hear(agent, event, method)
  end
  for _, name in ipairs(bound.listeners[event.name] or NONE) do
    notes.set(agent, name, false, "heard " .. event.name, agent.now_s)
  end
  guests.hear(agent, event, source, method)
end

---@param agent Agent
---@param outcome string
---@param method live.GraphPlanMethod
---@return string? plan_outcome
function graph.act_ended(agent, outcome, method)
  if agent.act.node then
    return acts.note_end(agent, outcome)
  end
  return guests.tell(agent, method, "act_ended", outcome)
end

---@param agent Agent
---@param args table<string, any>
---@param method live.GraphPlanMethod
---@return boolean is_known
function graph.add_arguments(agent, args, method)
  if agent.act.node then
    return acts.add_arguments(agent, args, method)
  end
  return guests.tell(agent, method, "add_arguments", args) ~= false
end

---@param agent Agent
---@param review Review
---@param method live.GraphPlanMethod
---@return live.Step?
function graph.compare_with_expect(agent, review, method)
  return plans.step_answered(method.expect, agent.act.asked, review)
    or guests.tell(agent, method, "compare_with_expect", review)
end

return graph
