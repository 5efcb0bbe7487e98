-- The Planner holds the Plan. How one is chosen is up to the kind that the PlanMethod names: each file in
-- planners/ is a kind.

local actor = require("actor")
local aggro = require("aggro")
local host = require("host")
local plans = require("plans")

---@type table<string, PlannerKind>
local kinds = require("planners")

local planner = {}

---@param agent Agent
---@param choice Choice
---@param method live.PlanMethod
local function adopt(agent, choice, method)
  plans.start(agent, choice.name, choice.target, choice.reason, choice.why)
  local begin = kinds[method.kind].begin
  if begin then
    begin(agent, choice, method)
  end
end

---@param retrieved Memory[]
---@param methods Methods
---@return Memory[]
local function first_few(retrieved, methods)
  return { unpack(retrieved, 1, math.min(#retrieved, methods.retrieve.count)) }
end

---@param agent Agent
---@param retrieved Memory[]
---@param methods Methods
function planner.plan(agent, retrieved, methods)
  local kind = kinds[methods.plan.kind]
  local choice = kind.choose(agent, kind.sifts and retrieved or first_few(retrieved, methods), methods.plan, methods)
  if not choice or (agent.plan.forced and not choice.ends) then
    return
  end
  if not actor.make_way(agent, choice.name, methods.acts) then
    return
  end
  plans.drop(agent, choice.ends or "interrupted")
  if choice.name then
    if agent.watched and retrieved[1] then
      host.trace("retrieve", "done", { memories = first_few(retrieved, methods) })
    end
    adopt(agent, choice, methods.plan)
  end
end

---@param agent Agent
---@param name string
---@param target Memory?
---@param methods Methods
function planner.force(agent, name, target, methods)
  plans.drop(agent, "interrupted")
  adopt(agent, { name = name, target = target, reason = "forced" }, methods.plan)
  agent.plan.forced = true
end

local KEPT_BY_THE_DEAD = { "beside", "follow_args" }

--- The kind has a last look at all that the agent knew. Only the Acts that it starts now go on.
---@param agent Agent
---@param methods Methods
function planner.bury(agent, methods)
  agent.lists.beside, agent.lists.follow_args = {}, {}
  local die = kinds[methods.plan.kind].die
  if die then
    die(agent, methods.plan, methods)
  end
  host.start_afresh(KEPT_BY_THE_DEAD)
  aggro.clear_threats()
  for place = #agent.memory, 1, -1 do
    host.forget(agent.memory[place])
  end
end

--- The last Plan, which no kind chooses, goes by the name of its Act.
---@param act string
function planner.die(act)
  host.start_plan(act, nil, "died")
end

--- Starts the Act that the Plan asks for, unless it is running already or the kind starts its own.
---@param agent Agent
---@param methods Methods
function planner.start_wanted_act(agent, methods)
  local wanted_act, wanted, reason = kinds[methods.plan.kind].wanted_act, nil, nil
  if wanted_act and agent.plan.name then
    wanted, reason = wanted_act(agent, methods.plan)
  end
  local obstacle = wanted_act and actor.act(agent, wanted, reason, methods)
  if obstacle then
    planner.act_ended(agent, obstacle, methods.plan)
  end
end

---@param agent Agent
---@param outcome string
---@param method live.PlanMethod
function planner.act_ended(agent, outcome, method)
  local is_concerned = agent.plan.name or not kinds[method.kind].wanted_act
  local plan_outcome = is_concerned and kinds[method.kind].act_ended(agent, outcome, method)
  if plan_outcome then
    plans.drop(agent, plan_outcome)
  end
end

--- Whether a kind has a part in this PlanMethod: as its own, or as a guest of that.
---@param kind string
---@param method live.PlanMethod
---@return boolean
function planner.plays(kind, method)
  local hosts = kinds[method.kind].hosts
  return kind == method.kind or (hosts ~= nil and hosts(kind, method))
end

--- The step of the Expect that a Review answers, if any.
---@param agent Agent
---@param review Review
---@param method live.PlanMethod
---@return live.Step?
function planner.compare_with_expect(agent, review, method)
  local compare = kinds[method.kind].compare_with_expect
  return compare and agent.plan.name and compare(agent, review, method) or nil
end

--- What the current Plan is about, for the Retriever.
---@param agent Agent
---@param method live.PlanMethod
---@return Focus?
function planner.focus(agent, method)
  local focus = kinds[method.kind].focus
  return focus and agent.plan.name and focus(agent, method) or nil
end

---@param agent Agent
---@param method live.PlanMethod
---@return number until_s
function planner.steady_until(agent, method)
  local steady_until = kinds[method.kind].steady_until
  return steady_until and steady_until(agent, method) or 0
end

--- Tells the kind of an event as it happens, even between thinks.
---@param agent Agent
---@param event Message
---@param source Memory?
---@param method live.PlanMethod
function planner.hear(agent, event, source, method)
  local hear = kinds[method.kind].hear
  if hear then
    hear(agent, event, source, method)
  end
end

return planner
