-- The nodes that do something, or wait for something.

local acts = require("graph.acts")
local clock = require("clock")
local faculty = require("faculty")
local guests = require("graph.guests")
local handle = require("graph.handle")
local host = require("host")
local operator = require("operator")
local params = require("graph.params")
local relevance = require("graph.relevance")
local run = require("graph.run")
local tasks = require("graph.tasks")
local thinks = require("graph.thinks")

---@type table<string, NodeType>
local types = {}

--- An agent that does not say which Operates it supports is taken to support them all.
---@param think Think
---@param node Behaviour
---@return string? reason
---@return string? operate
local function unsupported(think, node)
  local supported = node.needs[1] and (think.agent.self.supports or think.method.supports)
  for _, operate in ipairs(node.needs) do
    if supported and not table.find(supported, operate) then
      return "unsupported", operate
    end
  end
  return nil
end

---@param key string The field that it is made by.
---@param tick Tick
---@param takes string[]?
---@return NodeType
local function leaf(key, tick, takes)
  return { implied_by = key, needs = { key }, takes = takes, is_leaf = true, obstacle = unsupported, tick = tick }
end

---@type Finished
local function act_outcome(_, _, frame)
  return acts.outcome(frame)
end

---@type Tick
local function run_act(think, node, frame)
  if frame.count ~= 0 then
    return acts.status(think.agent, frame)
  elseif think.displaced then
    local reason, detail = acts.obstacle(think, node, frame.target)
    if reason then
      relevance.explain(think, node, reason, detail)
      think.has_balked = true
      return "failure"
    end
  end
  run.commit(think)
  return acts.start(think, node, frame, node.act)
end

--- An entry of acts.lua; and one of the game's Operates, with no entry anywhere.
types.act, types.operate = leaf("act", run_act), leaf("operate", run_act, { "args" })
types.act.finished, types.operate.finished = act_outcome, act_outcome

--- An Act's own `when` is asked here too, so that nothing is interrupted for one that could not start.
function types.act.obstacle(think, node, _, target)
  local when = think.methods.acts[node.act].when
  if when then
    local holds, name = when(think.agent, target)
    if not holds then
      return "condition", name
    end
  end
  if think.methods.faculties[1] and faculty.tell(think.agent, "obstacle", think.methods.acts[node.act], target) then
    return "not_applicable"
  end
  return unsupported(think, node)
end

--- A node with nothing but conditions succeeds whenever they hold.
types.check = {
  is_leaf = true,
  tick = function()
    return "success"
  end,
}

---@type Finished
local function has_waited(think, node, frame)
  return clock.has_come(frame.started_s + node.def.wait_s, think.now_s) and "success" or nil
end

---@param finished Finished
---@return Tick
local function waiter(finished)
  return function(think, node, frame)
    if node.def.wait_for and frame.count == 0 then
      acts.claim(think.agent, frame, node.def.wait_for)
    end
    local outcome = finished(think, node, frame)
    if not outcome then
      run.commit(think)
      acts.lead(think, node, frame)
    end
    return outcome or "running"
  end
end

types.wait, types.wait_for = leaf("wait_s", waiter(has_waited)), leaf("wait_for", waiter(act_outcome))
types.wait.finished, types.wait_for.finished = has_waited, act_outcome

---@param effect fun(think: Think, def: live.Node, args: table)
---@return Tick
local function instant(effect)
  return function(think, node, frame)
    local args, lacking, asked = {}, nil, host.begin_asking()
    if node.def.args then
      args, lacking = node.def.args(think.agent, frame.target)
    end
    if lacking then
      operator.trace_lack(node.def.raise or node.name, asked)
      relevance.explain(think, node, "unknown_argument", lacking)
      return "failure"
    end
    run.take_effect(think)
    think.has_had_effect = true
    host.wake_at(0)
    effect(think, node.def, args)
    return "success"
  end
end

types.raise = leaf(
  "raise",
  instant(function(_, def, args)
    host.raise(def.raise, args)
  end),
  { "args" }
)

types.set = leaf(
  "set",
  instant(function(think, def, args)
    params.write(think.agent, def.set, args.to, think.method)
  end),
  { "args" }
)

--- An entry of tasks.lua. Unless it sleeps, it is run again on the next think.
types.task = leaf("task", function(think, node, frame)
  local task, p = handle.new(think, node, frame), node.read(think.agent, frame.target)
  local status = p and tasks[node.def.task].run(think.agent, p, task) or p == nil and "failure"
  if status == "running" then
    run.commit(think)
    acts.lead(think, node, frame)
    host.wake_at(task.sleeps and math.huge or 0)
  elseif status == "success" or status == "failure" then
    if status == "success" then
      run.take_effect(think)
    elseif not think.displaced then
      run.announce(think)
    end
    thinks.stir(think)
    think.has_had_effect = think.has_had_effect or frame.started_s == think.now_s
  else
    error(('the task `%s` gave %s; expected "running", "success" or "failure"'):format(node.def.task, tostring(status)))
  end
  return status
end, { "args" })

function types.task.stop(think, node, frame, outcome)
  local stop = tasks[node.def.task].stop
  if stop then
    stop(think.agent, outcome, handle.new(think, node, frame))
  end
end

--- A planner of another kind. It runs until it is interrupted, once no other leaf has the Plan.
types.planner = leaf("planner", function(think, node, frame)
  local agent, known = think.agent, think.graph.guest_methods
  local name = node.def.planner --[[@as string]]
  if not known[name] then
    known[name] = table.clone(think.methods)
    known[name].plan = guests.method(think.method, name) --[[@as live.PlanMethod]]
  end
  if frame.count == 0 then
    run.commit(think)
    if agent.plan.name or agent.plan.guest then
      return run.yield(think)
    end
    guests.welcome(agent, name, known[name].plan.kind)
    agent.plan.guest, agent.act.node, frame.count = name, false, 1
  end
  -- Required here, because the Planner requires this kind.
  local planner = require("planner")
  planner.plan(agent, think.retrieved, known[name])
  planner.start_wanted_act(agent, known[name])
  host.wake_at(planner.steady_until(agent, known[name].plan))
  return "running"
end)

return types
