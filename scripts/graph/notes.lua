-- What a graph remembers. A note is about a node, a perceived object, both, or neither. A brief one goes when its node
-- ends, and one about an object goes when that is forgotten.

local stack = require("graph.stack")

local notes = {}

---@param agent Agent
---@param node string|false
---@param object Memory|false
---@param key string
---@return state.lists.notes?
---@return integer? place
local function find(agent, node, object, key)
  for place, note in ipairs(agent.lists.notes) do
    if note.key == key and note.node == node and note.object == object and note.is_of_object == (object ~= false) then
      return note, place
    end
  end
  return nil
end

---@param agent Agent
---@param node string|false
---@param object Memory|false
---@param key string
---@return any
function notes.get(agent, node, object, key)
  local note = find(agent, node, object, key)
  return note and note.value
end

---@param agent Agent
---@param node string|false
---@param object Memory|false
---@param key string
---@param value number|string|boolean|Memory|nil Nil takes the note away.
---@param is_brief boolean?
function notes.set(agent, node, object, key, value, is_brief)
  local _, place = find(agent, node, object, key)
  local all = agent.lists.notes
  if value ~= nil then
    local is_of_object = object ~= false
    all[place or #all + 1] = {
      node = node,
      object = object,
      is_of_object = is_of_object,
      key = key,
      value = value,
      is_brief = is_brief == true,
    }
  elseif place then
    table.remove(all, place)
  end
end

--- Drops the notes about objects that have been forgotten and, if a node is named, its brief ones.
---@param agent Agent
---@param ended string?
function notes.prune(agent, ended)
  local all = agent.lists.notes
  for place = #all, 1, -1 do
    local note = all[place]
    if note.is_of_object and not note.object or note.is_brief and note.node == ended then
      table.remove(all, place)
    end
  end
end

--- Drops all the notes of the nodes that went before a time, and have not come back.
---@param agent Agent
---@param graph Graph
---@param before_s number
function notes.forget_the_gone(agent, graph, before_s)
  local all, gone = agent.lists.notes, {}
  for _, note in ipairs(all) do
    local name = note.key == "gone_at_s" and note.value < before_s and stack.name_of(note.node)
    if name and not graph.nodes[name] then
      gone[name], gone[note.node] = true, true
    end
  end
  for place = #all, 1, -1 do
    if gone[all[place].node] then
      table.remove(all, place)
    end
  end
end

return notes
