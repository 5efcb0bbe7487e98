-- A place in a list of steps, kept so that it is found again after the list has been edited. An index alone would then
-- point at another step. So a mark is kept beside it, which names the step and its neighbours.

local places = {}

--- By list. Marks follow from the list alone, so this is no agent's state.
---@type table<table, Marks>
local known = {}

--- A mark for each step and for the place after the last. Before the first there is none.
---@alias Marks table<integer, string|false>

--- Three names must fit in one text value.
local LONGEST_NAME = 300

---@param list any[]
---@param key string? The field that names a step, unless the steps are names themselves.
---@return Marks
function places.marks(list, key)
  if known[list] then
    return known[list]
  end
  local names, seen = { [0] = "" }, {}
  for index, step in ipairs(list) do
    local name = tostring(key and step[key] or step)
    name = #name > LONGEST_NAME and tostring(#name) or name
    seen[name] = (seen[name] or 0) + 1
    names[index] = seen[name] > 1 and name .. " " .. seen[name] or name
  end
  ---@type Marks
  local marks = { [0] = false }
  for index = 1, #list + 1 do
    marks[index] = table.concat({ index, names[index - 1], names[index] or "", names[index + 1] or "" }, "|")
  end
  known[list] = marks
  return marks
end

---@param mark string
---@return string index
---@return string before
---@return string name
---@return string after
local function parts(mark)
  return mark:match("^(%d+)|([^|]*)|([^|]*)|(.*)$")
end

---@param marks Marks
---@param name string
---@return integer?
local function index_of(marks, name)
  for index, mark in ipairs(marks) do
    if
      select(3, parts(mark --[[@as string]])) == name
    then
      return index
    end
  end
  return nil
end

--- Where a kept place is now. One whose step has gone is whatever follows the step before that.
---@param marks Marks
---@param index integer
---@param mark string|false
---@return integer index
---@return boolean is_the_same_step
function places.find(marks, index, mark)
  if not mark or marks[index] == mark then
    return index, true
  end
  local marked_at, before, name, after = parts(mark)
  -- The index has been set since, and has the last word.
  if tonumber(marked_at) ~= index then
    return index, true
  end
  local own = name ~= "" and index_of(marks, name)
  if own then
    return own, true
  end
  local previous = before == "" and 0 or index_of(marks, before)
  return previous and previous + 1 or index_of(marks, after) or math.min(index, #marks), false
end

return places
