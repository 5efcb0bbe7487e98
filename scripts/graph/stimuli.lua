-- Stimuli: behaviours that an event puts into the graph for a moment. An invitation to a joint behaviour is one too.

local clock = require("clock")
local heard_events = require("heard_events")
local host = require("host")
local observer = require("observer")

local stimuli = {}

stimuli.INVITATION = "graph.invite"

--- A row's `until_s` before a think has had the chance to choose it.
local UNSEEN = -1

--- The first of a stimulus's rows, which is the one that it serves while it runs.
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
---@return boolean
local function is_running(agent, name)
  local key = name .. ".stimulus"
  for _, frame in ipairs(agent.lists.stack) do
    if frame.node == key then
      return true
    end
  end
  return false
end

--- It takes the place of one that is waiting and tells of the same, or of the oldest if very many are.
---@param agent Agent
---@param new state.lists.stimuli
local function insert(agent, new)
  local all, oldest, count = agent.lists.stimuli, nil, 0
  local served = is_running(agent, new.stimulus) and stimuli.find(agent, new.stimulus)
  for place, row in ipairs(all) do
    if row.stimulus == new.stimulus and row ~= served then
      if row.target == new.target and row.tells == new.tells then
        all[place] = new
        return
      end
      oldest, count = oldest or place, count + 1
    end
  end
  if oldest and count >= heard_events.MOST_HELD - 1 then
    table.remove(all, oldest)
  end
  table.insert(all, new)
end

---@param stimulus string
---@param lasts_s number
---@param target Memory|false
---@param event integer
---@param tells number
---@return state.lists.stimuli
local function row_for(stimulus, lasts_s, target, event, tells)
  return { stimulus = stimulus, until_s = UNSEEN, lasts_s = lasts_s, target = target, event = event, tells = tells }
end

--- A stimulus is about its event's source.
---@param agent Agent
---@param event Message
---@param source Memory?
---@param method live.GraphPlanMethod
function stimuli.hear(agent, event, source, method)
  local joint = event.name == stimuli.INVITATION and method.nodes[event.data.node]
  if joint and joint.invites then
    local name, target = "invitation to " .. joint.name, observer.hear_of(event.data.target) or false
    -- There is one behaviour to join, however many invite it.
    local _, place = stimuli.find(agent, name)
    local all = agent.lists.stimuli
    all[place or #all + 1] = row_for(name, joint.invites.lasts_s, target, 0, 0)
  end
  for _, stimulus in ipairs(method.stimuli) do
    if stimulus.event == event.name then
      -- A blow has no place of its own, so only those from different sources are different news.
      local pos = not event.is_target and event.pos or vector.zero
      local tells = (math.floor(pos.x) * 65536 + math.floor(pos.z)) * 1024 + math.floor(pos.y)
      insert(
        agent,
        row_for(stimulus.name, stimulus.lasts_s, source or false, heard_events.hold(agent, event, source), tells)
      )
    end
  end
end

--- Each waits `lasts_s` from the first think that could have chosen it. One that has been stays until its behaviour ends.
---@param think Think
function stimuli.expire(think)
  local agent = think.agent
  local all = agent.lists.stimuli
  for place = #all, 1, -1 do
    local row = all[place]
    if think.resisting or is_running(agent, row.stimulus) then
      row.until_s = UNSEEN
    elseif row.until_s == UNSEEN then
      row.until_s = think.now_s + row.lasts_s
      host.wake_at(row.until_s)
    elseif clock.has_come(row.until_s, think.now_s) then
      table.remove(all, place)
    end
  end
  think.has_stimuli = all[1] ~= nil
end

--- Puts first the oldest of a stimulus's rows that its behaviour could serve.
---@param think Think
---@param node Behaviour
---@param could_serve fun(row: state.lists.stimuli): boolean
---@return "absent"|"no_child"|nil obstacle
function stimuli.pick(think, node, could_serve)
  local agent, first = think.agent, nil
  local all, outer = agent.lists.stimuli, agent.plan.event_in_hand
  for place, row in ipairs(all) do
    if row.stimulus == node.name then
      -- After the first, what was found relevant went by another event.
      agent.plan.event_in_hand, think.serial = row.event, think.serial + (first and 1 or 0)
      local serves = could_serve(row)
      agent.plan.event_in_hand = outer
      first = first or place
      if serves then
        if not is_running(agent, node.name) then
          table.insert(all, first, table.remove(all, place))
        end
        return nil
      end
    end
  end
  return first and "no_child" or "absent"
end

return stimuli
