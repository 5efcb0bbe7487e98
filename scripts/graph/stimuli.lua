-- Stimuli: behaviours that an event puts into the graph for a moment. An invitation to a joint behaviour is one too.

local observer = require("observer")
local thinks = require("graph.thinks")

local stimuli = {}

stimuli.INVITATION = "graph.invite"

---@param agent Agent
---@param name string
---@return state.lists.stimuli?
---@return integer? place
function stimuli.find(agent, name)
  for place, row in ipairs(agent.lists.stimuli) do
    if row.stimulus == name then
      return row, place
    end
  end
  return nil
end

---@param agent Agent
---@param name string
---@param lasts_s number
---@param target Memory?
local function insert(agent, name, lasts_s, target)
  local _, place = stimuli.find(agent, name)
  local all = agent.lists.stimuli
  all[place or #all + 1] = { stimulus = name, until_s = agent.now_s + lasts_s, target = target or false }
end

--- A stimulus is about its event's source.
---@param agent Agent
---@param event Message
---@param source Memory?
---@param method live.GraphPlanMethod
function stimuli.hear(agent, event, source, method)
  local joint = event.name == stimuli.INVITATION and method.nodes[event.data.node]
  if joint and joint.invites then
    insert(agent, "invitation to " .. joint.name, joint.invites.lasts_s, observer.hear_of(event.data.target))
  end
  for _, stimulus in ipairs(method.stimuli) do
    if stimulus.event == event.name then
      insert(agent, stimulus.name, stimulus.lasts_s, source)
    end
  end
end

--- One that has been taken up stays until its behaviour ends.
---@param think Think
function stimuli.expire(think)
  local all = think.agent.lists.stimuli
  for place = #all, 1, -1 do
    local key, is_running = all[place].stimulus .. ".stimulus", false
    for _, frame in ipairs(think.frames) do
      is_running = is_running or frame.node == key
    end
    if not is_running and thinks.has_come(think, all[place].until_s) then
      table.remove(all, place)
    end
  end
  think.has_stimuli = all[1] ~= nil
end

return stimuli
