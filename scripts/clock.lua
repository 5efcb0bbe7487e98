-- When a time has come. Times are sums of steps, so rounding could make three thinks of 0.1 s fall short of 0.3 s.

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

return clock
