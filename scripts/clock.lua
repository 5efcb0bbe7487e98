-- When a time has come. Times are sums of steps, so rounding could make three thinks of 0.1 s fall short of 0.3 s.

local host = require("host")

local clock = {}

--- Two times, or two amounts, that are no farther apart than this are the same.
local HAIR = 1e-9
clock.HAIR = HAIR

--- Whether `at_s` has come by `now_s`. It serves for two lengths of time too.
---@param at_s number
---@param now_s number
---@return boolean
function clock.is_due(at_s, now_s)
  return at_s <= now_s + HAIR
end

--- The same, for a time that the agent is waiting for. If that is yet to come, it is woken for it.
---@param at_s number
---@param now_s number
---@return boolean
function clock.has_come(at_s, now_s)
  if clock.is_due(at_s, now_s) then
    return true
  end
  host.wake_at(at_s)
  return false
end

return clock
