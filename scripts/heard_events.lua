-- Where an event happened, who caused it and what it carried, for the inputs that read those.
-- They read the latest of its name, unless a planner has an earlier one in hand, as a stimulus has its own.

local heard_events = {}

heard_events.state = {
  -- The serial of the event in hand, or 0.
  plan = { event_in_hand = 0 },
  -- The one that was in hand when the Act began.
  act = { event_in_hand = 0 },
  lists = {
    -- `source` is a memory if the event gave it away, and otherwise an id.
    heard_events = {
      serial = 0,
      event = false,
      at_s = 0,
      source = false,
      has_pos = false,
      x = 0,
      y = 0,
      z = 0,
      is_held = false,
    },
    heard_data = { serial = 0, key = false, value = false },
  },
}

--- Of each name. A planner's queue of them is no longer.
heard_events.MOST_HELD = 16
local LONGEST_TEXT = 1024

--- By a mind's `reads`: for each event whose details it reads, the keys of the data. This is no agent's state.
---@type table<table, table<string, string[]>>
local wanted = {}

---@param reads string[]
---@return table<string, string[]>
local function wanted_by(reads)
  if not wanted[reads] then
    local keys = {}
    for _, input in ipairs(reads) do
      local name, detail = input:match("^event%.([^.]*)%.(.*)$")
      if name and detail ~= "age_s" then
        keys[name] = keys[name] or {}
        keys[name][#keys[name] + 1] = detail:match("^data%.(.*)$")
      end
    end
    wanted[reads] = keys
  end
  return wanted[reads]
end

--- Whether the mind reads how long ago this event was.
---@param agent Agent
---@param name string
---@return boolean
function heard_events.is_timed(agent, name)
  return table.find(agent.methods.reads, "event." .. name .. ".age_s") ~= nil
end

---@param agent Agent
---@param name string
local function make_room(agent, name)
  local all, data, held = agent.lists.heard_events, agent.lists.heard_data, 0
  for place = #all, 1, -1 do
    local row = all[place]
    held = held + (row.event == name and row.is_held and 1 or 0)
    if row.event == name and (not row.is_held or held > heard_events.MOST_HELD) then
      table.remove(all, place)
      for at = #data, 1, -1 do
        if data[at].serial == row.serial then
          table.remove(data, at)
        end
      end
    end
  end
end

--- Keeps an event's details, if they are not kept already.
---@param agent Agent
---@param event Message
---@param source Memory?
---@return state.lists.heard_events
local function keep(agent, event, source)
  local all = agent.lists.heard_events
  if event.serial then
    return all[#all]
  end
  event.serial = all[1] and all[#all].serial + 1 or 1
  make_room(agent, event.name)
  local row = { serial = event.serial, event = event.name, at_s = agent.now_s, source = source or event.source_id }
  if event.pos then
    row.has_pos, row.x, row.y, row.z = true, event.pos.x, event.pos.y, event.pos.z
  end
  table.insert(all, row)
  for _, key in ipairs(wanted_by(agent.methods.reads)[event.name] or {}) do
    local value = event.data[key]
    if value ~= nil and type(value) ~= "table" and (type(value) ~= "string" or #value <= LONGEST_TEXT) then
      table.insert(agent.lists.heard_data, { serial = event.serial, key = key, value = value })
    end
  end
  return row
end

---@param agent Agent
---@param event Message
---@param source Memory?
function heard_events.hear(agent, event, source)
  if wanted_by(agent.methods.reads)[event.name] then
    keep(agent, event, source)
  end
end

--- Keeps an event though later ones of its name come, so that it can be put in hand.
---@param agent Agent
---@param event Message
---@param source Memory?
---@return integer serial
function heard_events.hold(agent, event, source)
  local row = keep(agent, event, source)
  row.is_held = true
  return row.serial
end

--- The event in hand, or else the latest that has not been forgotten.
---@param agent Agent
---@param name string? Left out: only the one in hand will do.
---@return state.lists.heard_events?
function heard_events.find(agent, name)
  local latest = nil
  for _, row in ipairs(agent.lists.heard_events) do
    if row.serial == agent.plan.event_in_hand and (row.event == name or not name) then
      return row
    end
    latest = row.event == name and row or latest
  end
  -- However soon it fades, one think sees it.
  local methods = agent.methods
  local last_think_s = agent.now_s - math.min(agent.dt_s, methods.plan.think_interval_s)
  return latest and latest.at_s + methods.observe.forget_s >= last_think_s and latest or nil
end

---@param row state.lists.heard_events?
---@return vector?
function heard_events.pos_of(row)
  return row and row.has_pos and vector.create(row.x, row.y, row.z) or nil
end

---@param row state.lists.heard_events?
---@return EntityId?
function heard_events.source_of(row)
  local source = row and row.source
  return type(source) == "table" and source.id or source or nil
end

---@param agent Agent
---@param name string
---@param key string
---@return any
function heard_events.data(agent, name, key)
  local row = heard_events.find(agent, name)
  for _, item in ipairs(row and agent.lists.heard_data or {}) do
    if row and item.serial == row.serial and item.key == key then
      return item.value
    end
  end
  return nil
end

return heard_events
