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

local format, rep, show = string.format, string.rep, tostring
local gmatch, gsub, match = string.gmatch, string.gsub, string.match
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

--- An address differs from run to run, so a table or a function is shown as its type alone.
function globals.tostring(subject)
  local text = show(subject)
  return type(subject) ~= "string" and match(text, "^(%a+): 0x%x+$") or text
end

--- What `string.format` is to show of its nth value, which no whole number can hold.
---@param number number
---@param pattern string
---@param nth integer
---@return number
local function beyond_whole(number, pattern, nth)
  for option in gmatch(gsub(pattern, "%%%%", ""), "%%[^%a*]*(.)") do
    nth = nth - 1
    if nth == 0 and match(option, "[cdiouxX]") then
      error(format("string.format cannot show %s as a whole number", show(number)), 0)
    end
  end
  return number == number and number or math.abs(number)
end

--- `%*`, which Luau's interpolated strings use too, would show an address. Processors differ on NaN's sign.
function globals.string.format(pattern, ...)
  local values = table.pack(...)
  for index = 1, values.n do
    local kind = type(values[index])
    if kind == "table" or kind == "function" or kind == "buffer" or kind == "userdata" then
      values[index] = globals.tostring(values[index])
    elseif kind == "number" and not (math.abs(values[index]) < 2 ^ 63) then
      values[index] = beyond_whole(values[index], pattern, index)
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
