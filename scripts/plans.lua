-- Starts and ends the Plan, for the Planner and for the kinds that go through several in one think.

local host = require("host")

local plans = {}

plans.state = {
  plan = {
    target = false,
    reason = false,
    started_s = 0,
    -- Set from outside, and so held until it ends by itself.
    forced = false,
  },
}

---@param agent Agent
---@param name string
---@param target Memory|false|nil
---@param reason string
---@param why table? More for the trace. Build it only if `agent.watched`.
function plans.start(agent, name, target, reason, why)
  local plan = agent.plan
  host.start_plan(name, target, reason, why)
  plan.target, plan.reason, plan.started_s, plan.forced = target or false, reason, agent.now_s, false
end

---@param agent Agent
---@param outcome string
function plans.drop(agent, outcome)
  host.end_plan(outcome)
  agent.plan.target, agent.plan.forced = false, false
end

--- The step of an Expect that a Review of this Act answers.
---@param expect live.Step[]
---@param act string|false
---@param review Review
---@return live.Step?
function plans.step_answered(expect, act, review)
  for _, step in ipairs(expect) do
    if step.review == review.name and step.act == act then
      return step
    end
  end
  return nil
end

return plans
