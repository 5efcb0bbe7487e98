-- The utility planner scores every plan against every retrieved memory, and follows the best one step by step.

local clock = require("clock")
local failed_work = require("failed_work")
local field = require("fields.declare")
local host = require("host")
local places = require("places")
local ranking = require("utility.ranking")
local shared = require("fields.shared")

local utility = {}

utility.help = "Weighs its options, and learns within a match."
utility.sifts = true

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
      suits = shared.conditions(
        "A memory can become the target only if all of these hold. It stays so while those that read it do.",
        { bulk = "still_suits" }
      ),
      cooldown_s = shared.cooldown_s("After it ends in any way, it cannot start for this long."),
      interruptible = shared.interruptible("False: once started, it goes through all its steps unless one fails."),
      interrupted_by = shared.interrupted_by("plans"),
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
  lists = {
    -- When each plan that has a cooldown was last held.
    cooling_plans = { plan = false, held_at_s = 0 },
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
  elseif agent.plan.forced or plan.interruptible == false then
    return nil
  elseif plan.when and not plan.when(agent, false) then
    return "no_longer_open"
  elseif plan.suits and agent.plan.target and not plan.still_suits(agent, agent.plan.target) then
    return "no_longer_suits"
  end
  return nil
end

---@param agent Agent
---@param retrieved Memory[]
---@param method live.UtilityPlanMethod
---@param methods Methods
---@param tries_first boolean?
---@return Choice? choice Nothing, to carry on.
function utility.choose(agent, retrieved, method, methods, tries_first)
  local current = agent.plan
  local held = current.name and method.plans[current.name] or nil
  ranking.keep_warm(agent, held)
  local ends = current.name and broken(agent, held) or nil
  if ends then
    held = nil
  end

  local best, best_target, best_score, best_luck
  if tries_first or agent.lists.failed_work[1] and failed_work.holds_any_back(agent) then
    best, best_target, best_score, best_luck =
      ranking.best_that_works(agent, retrieved, methods, held, tries_first == true)
  else
    best, best_target, best_score, best_luck = ranking.best_plan(agent, retrieved, methods, held)
  end

  if not best then
    if
      held
      and not current.forced
      and held.interruptible ~= false
      and ranking.score(agent, held, current.target) <= 0
    then
      ends = "worthless"
    end
    return ends and { ends = ends, reason = "nothing_open" } or nil
  end

  local held_score = nil
  if held then
    if best == held and (best_target == current.target or held.interruptible == false) then
      return nil
    end
    held_score = ranking.score(agent, held, current.target)
    -- Without a margin, two similar plans would trade places on every think.
    if held_score > 0 and best_score <= held_score + current.luck + method.switch_margin then
      return nil
    elseif not tries_first and ranking.obstacle(agent, best, best_target, methods) then
      -- Nothing is interrupted for a plan that would then do nothing. That is rare, so only now is each one asked.
      host.explain_afresh("plan")
      return utility.choose(agent, retrieved, method, methods, true)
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
  ranking.keep_warm(agent, plan)
  agent.plan.step, agent.plan.verdict = plan and ranking.first_step(plan, choice.target) or 1, false
  agent.plan.luck = choice.luck or 0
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

--- A game takes a frame or two to say that it cannot do something.
local AT_ONCE_S = 0.25

---@param agent Agent
---@param outcome string
local function note_failure(agent, outcome)
  local plan = agent.plan
  if plan.target then
    plan.target.misses = plan.target.misses + 1
  end
  local counts = failed_work.counts(agent.act, outcome)
  local is_first = agent.act.started_s <= plan.started_s or outcome == "not_applicable" and plan.step == 1
  local is_at_once = counts and is_first and clock.is_due(agent.now_s, plan.started_s + math.max(AT_ONCE_S, agent.dt_s))
  if not is_at_once then
    failed_work.stop_yielding(agent)
  end
  if counts then
    failed_work.note(agent, plan.name --[[@as string]], plan.target, plan.started_s, is_at_once)
  end
end

---@param agent Agent
---@param outcome string
---@param method live.UtilityPlanMethod
---@return string? plan_outcome Nothing, while there are steps to go.
function utility.act_ended(agent, outcome, method)
  local plan = agent.plan
  ranking.keep_warm(agent, method.plans[plan.name])
  if outcome == "target_lost" then
    return outcome
  end
  -- The Review has the last word: an Act can run to its end and still achieve nothing.
  local met = plan.verdict == "met" or (not plan.verdict and outcome == "success")
  if not met then
    note_failure(agent, outcome)
    return "failure"
  end
  local at = current_step(agent, method)
  -- The step that has ended may have been edited away, and then the agent stands at the next already.
  plan.step, plan.verdict = plan.step + (at and at.act ~= agent.act.asked and 0 or 1), false
  if current_step(agent, method) then
    return nil
  end
  failed_work.clear(agent, plan.name --[[@as string]], plan.target)
  failed_work.stop_yielding(agent)
  return "success"
end

---@param agent Agent
---@param method live.UtilityPlanMethod
---@return live.Plan?
function utility.uninterruptible(agent, method)
  local plan = method.plans[agent.plan.name]
  return plan and plan.interruptible == false and plan or nil
end

---@param agent Agent
---@param method live.UtilityPlanMethod
---@return Focus?
function utility.focus(agent, method)
  return method.plans[agent.plan.name]
end

return utility
