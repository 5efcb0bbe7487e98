-- Shows the values of the inputs that the ObserveMethod lists under `shows`, for whoever is watching.

local host = require("host")

---@type Faculty
local showing = {}

function showing.finish(agent, methods)
  if not agent.watched then
    return
  end
  local target = agent.act.target or agent.plan.target
  for _, shown in ipairs(methods.observe.shows) do
    host.explain("observe", { shows = shown.name, value = shown.of(agent, target) })
  end
end

return showing
