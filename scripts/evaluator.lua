-- The Evaluator changes Method values. Within a match, each agent adjusts its own copy from its Reviews.

local host = require("host")

local evaluator = {}

--- Moves the values that bear on the step which this Review met or missed, and no others.
---@param step live.Step
---@param review Review
---@param method live.EvaluateMethod
function evaluator.learn(step, review, method)
  local lesson = review.score > 0 and step.on_met or step.on_miss
  -- A near miss teaches less than a plain one.
  local share_of_range = method.learning_rate * math.abs(review.score)
  for _, path in ipairs(lesson.raise) do
    host.adjust(path, share_of_range, review.name)
  end
  for _, path in ipairs(lesson.lower) do
    host.adjust(path, -share_of_range, review.name)
  end
end

--- Lessons fade, so that an agent tries again what once failed.
---@param agent Agent
---@param method live.EvaluateMethod
function evaluator.drift(agent, method)
  if agent.has_learned and method.drift_per_s > 0 then
    host.scale_lessons(math.exp(-method.drift_per_s * agent.dt_s))
  end
end

return evaluator
