-- Scores a utility planner's plans against the memories, and finds the best that is open.

local actor = require("actor")
local clock = require("clock")
local failed_work = require("failed_work")
local host = require("host")

local ranking = {}

--- Gives a function that shows a plan's working for one target.
---@param plan live.Plan
---@return fun(target: Memory|false, average: number, shares: table)
local function explainer(plan)
  return function(target, average, shares)
    local name, weight = plan.name, plan.weight
    host.explain(
      "plan",
      { name = name, target = target or nil, score = weight * average, weight = weight, consider = shares }
    )
  end
end

---@param agent Agent
---@param plan live.Plan
---@param target Memory|false
---@return number
function ranking.score(agent, plan, target)
  local shares = agent.watched and {} or nil
  local average = plan.consider and plan.consider(agent, target, plan.hope, shares) or 1
  if shares then
    explainer(plan)(target, average, shares)
  end
  return plan.weight * average
end

---@param agent Agent
---@param plan live.Plan
---@return state.lists.cooling_plans?
local function cooling_of(agent, plan)
  for _, row in ipairs(agent.lists.cooling_plans) do
    if row.plan == plan.name then
      return row
    end
  end
  return nil
end

--- A plan may end in many ways, so its cooldown is begun afresh for as long as it is held.
---@param agent Agent
---@param plan live.Plan?
function ranking.keep_warm(agent, plan)
  if plan and plan.cooldown_s then
    local row = cooling_of(agent, plan)
    if row then
      row.held_at_s = agent.now_s
    else
      table.insert(agent.lists.cooling_plans, { plan = plan.name, held_at_s = agent.now_s })
    end
  end
end

---@param agent Agent
---@param plan live.Plan
---@param unmet string?
---@return number score
---@return false target
local function closed(agent, plan, unmet)
  if agent.watched then
    host.explain("plan", { name = plan.name, score = 0, unmet = unmet })
  end
  return 0, false
end

--- Why a plan is to be passed over with a target, if it is.
---@alias Bar fun(plan: live.Plan, target: Memory|false): string?

--- A plan's `suits`, which also turns down the targets that are barred.
---@param plan live.Plan
---@param bar Bar
---@return live.Conditions suits
---@return { reason: string? } barred Why the first of those was.
local function unless_barred(plan, bar)
  local barred = {}
  return function(agent, memory)
    if plan.suits and not plan.suits(agent, memory) then
      return false
    end
    local reason = bar(plan, memory or false)
    barred.reason = barred.reason or reason
    return not reason
  end,
    barred
end

--- The best that a plan can do with these memories.
---@param agent Agent
---@param plan live.Plan
---@param retrieved Memory[]
---@param count integer How many that suit are weighed.
---@param bar Bar?
---@return number score Zero when the plan is not open.
---@return Memory|false target
local function best_use(agent, plan, retrieved, count, bar)
  if plan.when then
    local open, unmet = plan.when(agent, false)
    if not open then
      return closed(agent, plan, unmet)
    end
  end

  local suits, barred = plan.suits, nil
  if bar then
    suits, barred = unless_barred(plan, bar)
  end
  local average, target = plan.best_target(agent, retrieved, suits, agent.watched and explainer(plan) or nil, count)
  if target then
    return plan.weight * average, target
  elseif plan.target and not plan.expect[1].finds_target then
    return closed(agent, plan, barred and barred.reason or "no_target")
  end
  local reason = bar and bar(plan, false)
  if reason then
    return closed(agent, plan, reason)
  end
  return ranking.score(agent, plan, false), false
end

--- The plan with the best score. `held` goes on with the first target that turns up, if it was searching for one.
---@param agent Agent
---@param retrieved Memory[]
---@param methods Methods
---@param held live.Plan?
---@param bar Bar?
---@return live.Plan? best
---@return Memory|false target
---@return number score
---@return number luck
function ranking.best_plan(agent, retrieved, methods, held, bar)
  local method = methods.plan --[[@as live.UtilityPlanMethod]]
  ---@type live.Plan?, Memory|false
  local best, best_target = nil, false
  local best_score, best_luck, count = 0, 0, methods.retrieve.count
  local any_cools, resists = agent.lists.cooling_plans[1], held and held.interruptible == false
  local noise = not held and method.noise or 0
  for _, plan in ipairs(method.plans) do
    local cooling = any_cools and plan.cooldown_s and plan ~= held and cooling_of(agent, plan)
    ---@type number, Memory|false
    local total, target = 0, false
    if cooling and not clock.is_due(cooling.held_at_s + plan.cooldown_s, agent.now_s) then
      closed(agent, plan, "cooldown")
    elseif resists and plan ~= held and not actor.yields_to(held, plan.name) then
      closed(agent, plan, "uninterruptible")
    else
      total, target = best_use(agent, plan, retrieved, count, bar)
    end
    local luck = noise > 0 and total > 0 and noise * host.random() or 0
    if total + luck > best_score + best_luck then
      best, best_target, best_score, best_luck = plan, target, total, luck
    end
    if plan == held and not agent.plan.target then
      agent.plan.target = target
    end
  end
  return best, best_target, best_score, best_luck
end

---@param plan live.Plan
---@param target Memory|false|nil
---@return integer
function ranking.first_step(plan, target)
  return target and plan.expect[1].finds_target and plan.expect[2] and 2 or 1
end

--- Why a plan would do nothing, were it to start with this target.
---@param agent Agent
---@param plan live.Plan
---@param target Memory|false
---@param methods Methods
---@return string?
function ranking.obstacle(agent, plan, target, methods)
  local held_target = agent.plan.target
  agent.plan.target = target
  local found = actor.obstacle(agent, plan.expect[ranking.first_step(plan, target)].act, target, methods)
  agent.plan.target = held_target
  return found
end

--- As `best_plan`, without what keeps failing. What has just failed at once comes only when nothing else is open.
---@param agent Agent
---@param retrieved Memory[]
---@param methods Methods
---@param held live.Plan?
---@param tries_first boolean Whether each rival is asked if it could start.
---@return live.Plan? best
---@return Memory|false target
---@return number score
---@return number luck
function ranking.best_that_works(agent, retrieved, methods, held, tries_first)
  local is_choosy = true
  ---@type Bar
  local function bar(plan, target)
    if plan == held and target == agent.plan.target then
      return nil
    end
    return failed_work.is_left_alone(agent, plan.name, target, is_choosy) and "keeps_failing"
      or tries_first and ranking.obstacle(agent, plan, target, methods)
      or nil
  end
  local best, target, total, luck = ranking.best_plan(agent, retrieved, methods, held, bar)
  if best or held then
    return best, target, total, luck
  end
  is_choosy = false
  host.explain_afresh("plan")
  return ranking.best_plan(agent, retrieved, methods, held, bar)
end

return ranking
