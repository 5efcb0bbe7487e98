-- Runs once in each VM, after sandbox.lua. What Luau leaves to addresses, or to the processor, is given one meaning.

--- The functions that take whole numbers, each with the first argument that is one; and `table.sort` without its guard.
---@type table, table<string, integer>, fun(list: any[], is_before: function)
local globals, whole_from, sort = ...

local pack, unpack = table.pack, table.unpack

local RANKS = { number = 1, string = 2, boolean = 3 }

local function refuse()
  error("this table's keys have no fixed order; use numbers, text, booleans or memories as keys", 0)
end

--- Which sort of key comes first, and what orders those of one sort.
---@param key any
---@return integer? rank
---@return any
local function place_of(key)
  if type(key) == "table" then
    local cells_at = rawget(key, "_at")
    return type(cells_at) == "number" and 4 or nil, cells_at
  end
  return RANKS[type(key)], key == true and 1 or key or 0
end

---@param one any
---@param other any
---@return boolean
local function is_before(one, other)
  if type(one) == type(other) and (type(one) == "string" or type(one) == "number") then
    return one < other
  end
  local rank, value = place_of(one)
  local other_rank, other_value = place_of(other)
  return rank < other_rank or rank == other_rank and value < other_value
end

---@param subject table
---@return any[]
local function ordered_keys(subject)
  local keys = {}
  for key in next, subject do
    if not RANKS[type(key)] and not place_of(key) then
      refuse()
    end
    table.insert(keys, key)
  end
  sort(keys, is_before)
  return keys
end

--- The keys of frozen tables, which need sorting only once.
local known_keys = setmetatable({}, { __mode = "k" })

--- Numbers first and then names, each in order, so that no decision can depend on how a table was built.
function globals.pairs(subject)
  local keys = known_keys[subject] or ordered_keys(subject)
  if table.isfrozen(subject) then
    known_keys[subject] = keys
  end
  local place = 0
  return function()
    repeat
      place = place + 1
    until keys[place] == nil or subject[keys[place]] ~= nil
    if keys[place] ~= nil then
      return keys[place], subject[keys[place]]
    end
    return nil
  end
end

--- The first key of a table whose keys have no order. It says that the table is not empty, and is good for nothing else.
local SOME_KEY = table.freeze(setmetatable({}, table.freeze({ __index = refuse })))

--- The keys of each table that `next` is going through.
---@type table<table, any[]>
local walks = setmetatable({}, { __mode = "k" })

---@param subject table
---@return any key
---@return any value
local function first(subject)
  local least = nil
  for key in next, subject do
    if not place_of(key) then
      return SOME_KEY, SOME_KEY
    elseif least == nil or is_before(key, least) then
      least = key
    end
  end
  if least == nil then
    return nil
  end
  return least, subject[least]
end

local ordered = {}

--- `next`, in the order of `pairs`.
---@param subject table
---@param after any
---@return any key
---@return any value
function ordered.next(subject, after)
  if after == nil then
    walks[subject] = nil
    return first(subject)
  elseif not place_of(after) then
    refuse()
  end
  local keys = walks[subject] or ordered_keys(subject)
  walks[subject] = keys
  local low, high = 1, #keys + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if is_before(after, keys[middle]) then
      high = middle
    else
      low = middle + 1
    end
  end
  while keys[low] ~= nil and rawget(subject, keys[low]) == nil do
    low = low + 1
  end
  if keys[low] == nil then
    return nil
  end
  return keys[low], subject[keys[low]]
end

--- Stands round what a team's `for` goes through, so that `for key in subject` is `for key in pairs(subject)`.
---@param subject any
---@param state any
---@param after any
---@return any ...
function ordered.each(subject, state, after)
  if subject == ordered.next and after == nil then
    return globals.pairs(state)
  end
  local behind = type(subject) == "table" and getmetatable(subject)
  if type(subject) ~= "table" or type(behind) == "table" and (behind.__iter or behind.__call) then
    return subject, state, after
  end
  return globals.pairs(subject)
end

globals._ordered = ordered

--- Its lowest 32 bits.
---@param number number
---@return number
local function wrapped(number)
  local low = math.abs(number) < math.huge and math.modf(number) % 2 ^ 32 or 0
  return low < 2 ^ 31 and low or low - 2 ^ 32
end

---@param number number
---@return number
local function clamped(number)
  return number == number and math.clamp(number, -2 ^ 30, 2 ^ 30) or 0
end

--- Processors differ on a number that is too large for the whole number that a function wants.
---@param call function
---@param from integer
---@param into_range fun(number: number): number
---@return function
local function in_range(call, from, into_range)
  return function(...)
    local args = nil
    for index = from, select("#", ...) do
      local number = select(index, ...)
      if type(number) == "number" and not (math.abs(number) < 2 ^ 31) then
        args = args or pack(...)
        args[index] = into_range(number)
      end
    end
    if args then
      return call(unpack(args, 1, args.n))
    end
    return call(...)
  end
end

for path, from in next, whole_from do
  local library, name = string.match(path, "^(%w-)%.?(%w+)$")
  local holder = library == "" and globals or globals[library]
  holder[name] = in_range(holder[name], from, (library == "bit32" or library == "buffer") and wrapped or clamped)
end
