-- What compiled conditions, considerations and arguments call.
-- The names in capitals are constants that vm.rs puts in front of this file.

---@type table<string, function>, table
local native, bridge = ...

local agent, cells = bridge.agent, bridge.cells

local language = {}

--- What the arguments that were last read have said of themselves.
---@type Asked
local asked = { is_trial = false, aim = false, argument = false, input = false, follows = false, errands = false }
language.asked = asked

---@param is_trial boolean?
---@return Asked
function language.begin_asking(is_trial)
  asked.is_trial, asked.aim, asked.follows = is_trial == true, false, false
  asked.argument, asked.input, asked.errands = false, false, false
  return asked
end

---@param argument string
---@param pos vector
---@param follow_m number
function language.follow(argument, pos, follow_m)
  asked.follows = asked.follows or {}
  asked.follows[argument] = { pos = pos, follow_m = follow_m }
end

--- For an argument whose input wants to know of the Operate that it is given to.
---@param input Input
---@param each string
function language.note_errand(input, each)
  -- The list may be left from arguments that no Operate was asked with.
  asked.errands = asked.errands and #asked.errands < 64 and asked.errands or {}
  table.insert(asked.errands, { input = input, each = each })
end

--- Works an input out for the points in hand. It is not known if one of its arguments is not.
---@param column integer
---@param input Input
---@param each string
---@param args table<string, any>?
function language.fill_column(column, input, each, args)
  if args then
    input.fill(agent, column, each, args)
  else
    native.fill_distances(column)
  end
end

---@param input Input
---@param each string
---@param args table<string, any>?
---@return number
function language.read_point(input, each, args)
  language.fill_column(SINGLE, input, each, args)
  return buffer.readf64(cells, SINGLE_COLUMN + math.max(0, buffer.readf64(cells, POINT) - 1) * 8)
end

local STANDINGS = { "removed", "dead", "other", "ally" }

---@param id EntityId
---@return Standing
function language.standing(id)
  local is_number = type(id) == "number"
  return STANDINGS[native.standing(is_number and id or 0, is_number and 0 or bridge.code_of(id)) + 1]
end

--- For an argument that is an entity other than the target.
---@param argument string
---@param entity Memory|EntityId
function language.name_entity(argument, entity)
  local id = language.id_of(entity)
  local standing = language.standing(id)
  if standing ~= "dead" then
    asked.follows = asked.follows or {}
    asked.follows[argument] = { pos = vector.zero, follow_m = math.huge, entity = id, standing = standing }
  end
end

--- A point on the ground within `radius_m` of `center`, with every part of the disc as likely as any other.
---@param center vector
---@param radius_m number
---@return vector
function language.scatter(center, radius_m)
  if asked.is_trial then
    return center
  end
  local angle, distance_m = 2 * math.pi * native.random(), radius_m * math.sqrt(native.random())
  return center + vector.create(math.cos(angle), 0, math.sin(angle)) * distance_m
end

---@param at_s number
function language.wake_at(at_s)
  buffer.writef64(cells, STEADY_UNTIL, math.min(buffer.readf64(cells, STEADY_UNTIL), at_s))
end

---@return boolean
function language.may_doze()
  return buffer.readf64(cells, STEADY_UNTIL) > agent.now_s
end

---@param value any
---@return number number NaN for anything else, which fails every comparison.
function language.as_number(value)
  return type(value) == "number" and value or 0 / 0
end

---@param value any
---@param times number
---@param plus number
---@return number?
function language.scaled(value, times, plus)
  return type(value) == "number" and value * times + plus or nil
end

---@param entity any A memory, or an id already.
---@return any
function language.id_of(entity)
  return type(entity) == "table" and entity.id or entity
end

--- Stands for nil among an input's arguments, where nil itself would mean one that is left out.
local UNKNOWN = {}

---@param value any
---@return any
function language.known(value)
  if value == nil then
    return UNKNOWN
  end
  return value
end

---@param args table<string, any>
---@return table<string, any>?
function language.all_known(args)
  for _, value in next, args do
    if value == UNKNOWN then
      return nil
    end
  end
  return args
end

--- Reads an input that takes arguments. It is not known if one of those is not.
---@param input Input
---@param target Memory|false
---@param each string
---@param methods Methods
---@param args table<string, any>?
---@return any
function language.ask(input, target, each, methods, args)
  return args and (input.read(agent, target, each, methods, args))
end

return language
