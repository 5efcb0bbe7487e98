-- Asks the Methods' conditions of things as they really are: a noticed kind's `when`, and its `known_when`.

---@type table<string, function>, table
local native, bridge = ...

local agent = bridge.agent

local veils = {}

local LEAVE, VEIL, REMEMBER = 0, 1, 2
--- The host holds 512 memories, and a think needs room to look.
local MOST_KNOWN = 256

--- The turn in which conditions are being asked. One of them may itself count or survey.
local busy_in = 0

---@return boolean
function veils.is_busy()
  return busy_in == bridge.turn
end

--- Hides for the rest of the turn those that the host has listed, if their kind's conditions do not hold.
---@param count integer
function veils.test(count)
  local kinds = agent.methods.observe.kinds
  busy_in = bridge.turn
  for nth = 0, count - 1 do
    local index = native.peek(nth)
    if index >= 0 then
      local memory = bridge.view_at(index)
      native.end_peek(kinds[memory.kind].when(agent, memory) and LEAVE or VEIL)
    end
  end
  busy_in = 0
end

--- Remembers those that the host has listed and that pass, up to so many of each of the game's kinds.
---@param count integer
---@param conditions live.Conditions|false
---@param most integer
---@param kind_of fun(memory: Memory): string?
---@return Memory[] known
---@return Memory[] new
---@return boolean is_cut_short
function veils.know(count, conditions, most, kind_of)
  local known, new, counts, is_cut_short = {}, {}, {}, false
  busy_in = bridge.turn
  for nth = 0, count - 1 do
    local index = native.peek(nth)
    if index >= 0 then
      local memory = bridge.view_at(index)
      local kind, passes = kind_of(memory) or "", not conditions or conditions(agent, memory)
      local has_room = (counts[kind] or 0) < most and #known < MOST_KNOWN
      native.end_peek(passes and has_room and REMEMBER or LEAVE)
      is_cut_short = is_cut_short or passes and not has_room
      if passes and has_room then
        counts[kind], known[#known + 1] = (counts[kind] or 0) + 1, memory
        new[#new + 1] = select(2, bridge.admit(index)) and memory or nil
      end
    end
  end
  busy_in = 0
  return known, new, is_cut_short
end

return veils
