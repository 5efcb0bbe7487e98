-- Runs once in each VM, before its globals are frozen. It takes away whatever could reach outside the game,
-- differ between two runs, or keep the watchdog waiting.

---@type fun(text: string)
local log = ...

--- Filled in by the bridge. A VM that only reads data files leaves it empty.
---@type { require: function?, random: function? }
local wiring = {}

-- selene: allow(global_usage)
local globals = _G
for _, name in ipairs({ "_G", "collectgarbage", "gcinfo", "getfenv", "loadstring", "newproxy", "rawset", "setfenv" }) do
  globals[name] = nil
end
globals.math.randomseed, globals.table.foreach = nil, nil

local format, match, rep, show = string.format, string.match, string.rep, tostring
local move, sort = table.move, table.sort

---@param name string
---@return function
local function wired(name)
  return wiring[name] or error(name .. " cannot be used here: this file is plain data", 0)
end

function globals.require(name)
  return wired("require")(name)
end

function globals.math.random(low, high)
  local share = wired("random")()
  if not high then
    low, high = 1, low
  end
  return high and low + math.floor(share * (high - low + 1)) or share
end

function globals.print(...)
  local words = {}
  for index = 1, select("#", ...) do
    words[index] = tostring((select(index, ...)))
  end
  log(table.concat(words, "\t"):sub(1, 4096))
end

---@param subject table
---@return (number|string)[]
local function ordered_keys(subject)
  local keys = {}
  for key in next, subject do
    if type(key) ~= "number" and type(key) ~= "string" then
      error("pairs needs keys that are numbers or text: any others have no fixed order", 0)
    end
    table.insert(keys, key)
  end
  sort(keys, function(a, b)
    if type(a) == type(b) then
      return a < b
    end
    return type(a) == "number"
  end)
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
    return keys[place], keys[place] and subject[keys[place]]
  end
end

--- An address differs from run to run, so a table or a function is shown as its type alone.
function globals.tostring(subject)
  local text = show(subject)
  return type(subject) ~= "string" and match(text, "^(%a+): 0x%x+$") or text
end

--- `%*`, which Luau's interpolated strings use too, would show an address.
function globals.string.format(pattern, ...)
  local values = table.pack(...)
  for index = 1, values.n do
    local kind = type(values[index])
    if kind == "table" or kind == "function" or kind == "buffer" or kind == "userdata" then
      values[index] = globals.tostring(values[index])
    end
  end
  return format(pattern, table.unpack(values, 1, values.n))
end

--- The watchdog cannot stop a search or a move in mid-call, so they refuse work that would take more than a moment.
local MOST_STEPS = 1e7

for _, name in ipairs({ "find", "gmatch", "gsub", "match", "split" }) do
  local search = globals.string[name]
  globals.string[name] = function(text, sought, third, fourth)
    if (type(text) == "string" and #text or 1) * (type(sought) == "string" and #sought or 1) > MOST_STEPS then
      error("string." .. name .. " was given too much to go through", 0)
    end
    return search(text, sought, third, fourth)
  end
end

function globals.table.move(from, first, last, place, to)
  -- NaN passes no comparison, and Luau would take it, like any number out of range, for -2^31.
  if math.abs(last - first) <= MOST_STEPS then
    return move(from, first, last, place, to)
  end
  error("table.move was given too much to go through", 0)
end

function globals.string.rep(text, count)
  if #tostring(text) * count > 2 ^ 20 then
    error("string.rep would make more than 1 MB of text, which is the limit", 0)
  end
  return rep(text, count)
end

--- Only a comparison that is written in Lua lets the watchdog in.
function globals.table.sort(list, is_before)
  sort(list, function(a, b)
    if is_before then
      return is_before(a, b)
    end
    return a < b
  end)
end

setmetatable(globals, {
  __metatable = false,
  __index = function(_, name)
    local meant = ({ ["true"] = "true", ["false"] = "false", none = "nil", null = "nil" })[tostring(name):lower()]
    local hint = meant and "did you mean `" .. meant .. "`?" or "text needs quotes, and a variable needs `local`"
    error("unknown name `" .. tostring(name) .. "`; " .. hint, 0)
  end,
})

return wiring
