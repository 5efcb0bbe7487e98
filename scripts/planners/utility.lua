-- The utility planner scores every plan against every retrieved memory, and follows the best one step by step.

local field = require("fields.declare")
local host = require("host")
local places = require("places")
local shared = require("fields.shared")

local utility = {}

utility.help = "Weighs its options, and learns within a match."

utility.fields = {
  switch_margin = field.number({
    default = 0.1,
    min = 0,
    max = 1,
    help = "How much better another plan must score to replace the current one.",
  }),
  noise = field.number({
    default = 0,
    min = 0,
    max = 1,
    help = "The most luck that is added to a score when choosing afresh. At 0 the best plan always wins.",
  }),
  plans = field.map({
    help = "What the agent may set out to do.",
    of = field.record("Plan", {
      weight = field.number({ default = 1, min = 0, max = 10, help = "Multiplies the score. At 0 it is never chosen." }),
      target = field.name({ from = "noticed", optional = true, help = "The kind of thing that the plan is about." }),
      when = shared.conditions("The plan is open only while all of these hold.", { targetless = true }),
      suits = shared.conditions("A memory can be the target only while all of these hold for it."),
      consider = shared.considerations(
        "What makes the plan attractive. With none, it scores its weight.",
        "best_target"
      ),
      hope = field.number({
        default = 0.5,
        min = 0,
        max = 1,
        help = "What a consideration of the target counts for while a target is still to be found.",
      }),
      expect = field.list({ of = shared.step, min = 1, help = "The steps that the agent expects to go through." }),
    }),
  }),
}

utility.state = {
  plan = {
    step = 1,
    step_mark = false,
    -- "met" or "missed", once the step's Review has come.
    verdict = false,
    -- The noise that helped it win. It keeps that, or the next think would undo the choice.
    luck = 0,
  },
  memory = {
    -- How many plans about this thing have failed.
    misses = 0,
  },
}

--- The smallest mind of this kind, for `hotwit new-mind`.
utility.starter = {
  plan = [[
  plans = {
    rest = { weight = 0.1, expect = { { act = "rest" } } },
    -- eat = {
    --   target = "food",
    --   consider = { near = { input = "target.distance_m", from = 30, to = 0 } },
    --   expect = { { act = "approach", review = "arrived" } },
    -- },
  },]],
  acts = [[
  rest = { lasts_s = 1 },]],
}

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
local function score(agent, plan, target)
  local shares = agent.watched and {} or nil
  local average = plan.consider and plan.consider(agent, target, plan.hope, shares) or 1
  if shares then
    explainer(plan)(target, average, shares)
  end
  return plan.weight * average
end

--- The best that a plan can do with these memories.
---@param agent Agent
---@param plan live.Plan
---@param retrieved Memory[]
---@return number score Zero when the plan is not open.
---@return Memory|false target
local function best_use(agent, plan, retrieved)
  if plan.when then
    local open, unmet = plan.when(agent, false)
    if not open then
      if agent.watched then
        host.explain("plan", { name = plan.name, score = 0, unmet = unmet })
      end
      return 0, false
    end
  end

  local average, target = plan.best_target(agent, retrieved, plan.suits, agent.watched and explainer(plan) or nil)
  if target then
    return plan.weight * average, target
  elseif not plan.target or plan.expect[1].finds_target then
    return score(agent, plan, false), false
  elseif agent.watched then
    host.explain("plan", { name = plan.name, score = 0, unmet = "no_target" })
  end
  return 0, false
end

--- The step that the agent is at, wherever an edit has moved that to.
---@param agent Agent
---@param plan live.Plan?
---@return live.Step?
local function step_of(agent, plan)
  if not plan then
    return nil
  end
  local current, marks = agent.plan, places.marks(plan.expect, "act")
  if marks[current.step] ~= current.step_mark then
    local step, is_there = places.find(marks, current.step, current.step_mark)
    current.step, current.step_mark, current.verdict = step, marks[step] or false, is_there and current.verdict
  end
  return plan.expect[current.step]
end

--- Why the held plan cannot go on, if it cannot.
---@param agent Agent
---@param plan live.Plan?
---@return string?
local function broken(agent, plan)
  local step = step_of(agent, plan)
  if not plan or not step then
    return "removed"
  elseif plan.target and not agent.plan.target and not step.finds_target then
    return "target_lost"
  elseif not agent.plan.forced and plan.when and not plan.when(agent, false) then
    return "no_longer_open"
  end
  return nil
end

---@param agent Agent
---@param retrieved Memory[]
---@param method live.UtilityPlanMethod
---@return Choice? choice Nothing, to carry on.
function utility.choose(agent, retrieved, method)
  local current = agent.plan
  local held = current.name and method.plans[current.name] or nil
  local ends = current.name and broken(agent, held) or nil
  if ends then
    held = nil
  end

  ---@type live.Plan?, Memory|false
  local best, best_target = nil, false
  local best_score, best_luck = 0, 0
  for _, plan in ipairs(method.plans) do
    local total, target = best_use(agent, plan, retrieved)
    local luck = (not held and total > 0 and method.noise > 0) and method.noise * host.random() or 0
    if total + luck > best_score + best_luck then
      best, best_target, best_score, best_luck = plan, target, total, luck
    end
    -- A plan that was searching takes the first target that turns up: that is progress, not a change of mind.
    if plan == held and not current.target then
      current.target = target
    end
  end

  if not best then
    if held and not current.forced and score(agent, held, current.target) <= 0 then
      ends = "worthless"
    end
    return ends and { ends = ends, reason = "nothing_open" } or nil
  end

  local held_score = nil
  if held then
    if best == held and best_target == current.target then
      return nil
    end
    held_score = score(agent, held, current.target)
    -- Without a margin, two similar plans would trade places on every think.
    if held_score > 0 and best_score <= held_score + current.luck + method.switch_margin then
      return nil
    end
  end

  return {
    name = best.name,
    target = best_target or nil,
    ends = ends,
    luck = best_luck,
    reason = held and "better_plan" or "best_score",
    why = agent.watched and { score = best_score, held = held_score } or nil,
  }
end

---@param agent Agent
---@param choice Choice
---@param method live.UtilityPlanMethod
function utility.begin(agent, choice, method)
  local plan = method.plans[choice.name]
  local found_already = plan and choice.target and plan.expect[1].finds_target and plan.expect[2]
  agent.plan.step, agent.plan.verdict, agent.plan.luck = found_already and 2 or 1, false, choice.luck or 0
  agent.plan.step_mark = false
end

---@param agent Agent
---@param method live.UtilityPlanMethod
---@return live.Step?
local function current_step(agent, method)
  return step_of(agent, method.plans[agent.plan.name])
end

---@param agent Agent
---@param method live.UtilityPlanMethod
---@return string? act
---@return string reason
function utility.wanted_act(agent, method)
  local step = current_step(agent, method)
  return step and step.act, "next_step"
end

---@param agent Agent
---@param review Review
---@param method live.UtilityPlanMethod
---@return live.Step?
function utility.compare_with_expect(agent, review, method)
  local step = current_step(agent, method)
  if step and step.review == review.name then
    agent.plan.verdict = review.score > 0 and "met" or "missed"
    return step
  end
  return nil
end

---@param agent Agent
---@param outcome string
---@param method live.UtilityPlanMethod
---@return string? plan_outcome Nothing, while there are steps to go.
function utility.act_ended(agent, outcome, method)
  local plan = agent.plan
  -- The Review has the last word: an Act can run to its end and still achieve nothing.
  local met = plan.verdict == "met" or (not plan.verdict and outcome == "success")
  if not met then
    if plan.target then
      plan.target.misses = plan.target.misses + 1
    end
    return "failure"
  end
  local at = current_step(agent, method)
  -- The step that has ended may have been edited away, and then the agent stands at the next already.
  plan.step, plan.verdict = plan.step + (at and at.act ~= agent.act.asked and 0 or 1), false
  return not current_step(agent, method) and "success" or nil
end

---@param agent Agent
---@param method live.UtilityPlanMethod
---@return Focus?
function utility.focus(agent, method)
  return method.plans[agent.plan.name]
end

return utility
