-- How soon an agent thinks again. Whatever is decided here, any message or edit brings it back to its usual interval.

local actor = require("actor")
local host = require("host")
local observer = require("observer")
local planner = require("planner")

local pace = {}

--- Filled afresh for each question.
---@type Query
local nearby = { range_m = 0, kinds = "", line_of_sight = false }

--- Nobody would see what an agent that is far from every player does, so it can afford to think seldom.
---@param far live.Far
local function slow_if_far(far)
  nearby.range_m, nearby.kinds = far.beyond_m, far.from
  if observer.count(nearby) == 0 then
    host.slow(far.think_interval_s)
  end
end

--- Most thinks of most agents would change nothing, and a planner kind may know which.
---@param agent Agent
---@param methods Methods
local function doze_if_steady(agent, methods)
  local until_s = planner.steady_until(agent, methods.plan)
  -- Lessons fade, so an agent that has any is never steady.
  if until_s > agent.now_s and not agent.has_learned then
    for _, other in ipairs(agent.lists.beside) do
      until_s = math.min(until_s, actor.steady_until(other, methods.acts))
    end
    host.doze(
      math.min(until_s, actor.steady_until(agent.act, methods.acts), observer.steady_until(agent, methods.observe))
    )
  end
end

--- To be called at the end of a think.
---@param agent Agent
---@param methods Methods
function pace.set(agent, methods)
  local asleep_until_s = actor.asleep_until(agent.act, methods.acts)
  if asleep_until_s then
    return host.sleep(asleep_until_s)
  elseif methods.plan.far then
    slow_if_far(methods.plan.far)
  end
  if host.may_doze() then
    doze_if_steady(agent, methods)
  end
end

return pace
