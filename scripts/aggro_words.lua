-- Puts the aggro planner's reasons into words, with their numbers, for whoever is watching. It decides nothing.

local words = {}

---@param what string
---@param value number
---@param how string
---@param method live.AggroPlanMethod
---@param key string
---@return string
local function against(what, value, how, method, key)
  return ("%s %.3g is %s `%s`, %.3g"):format(what, value, how, key, method[key])
end

---@param agent Agent
---@param reason string
---@param target Memory?
---@param home_m number
---@param method live.AggroPlanMethod
---@return string
function words.because(agent, reason, target, home_m, method)
  local vars = agent.vars
  if target then
    local is_near = target.distance_m <= method.attack_range_m
    local how = is_near and "within" or reason == "in_range" and "still near enough to" or "beyond"
    return against("its target's distance", target.distance_m, how, method, "attack_range_m")
  elseif reason == "aggro_too_low" then
    return against("aggro", vars.aggro, "below", method, "give_up_below")
  elseif reason == "past_leash" then
    return against("its distance from home", home_m, "beyond", method, "hard_leash_m")
  elseif reason == "going_home" and home_m > method.soft_return_m then
    return against("its distance from home", home_m, "beyond", method, "soft_return_m")
  elseif reason == "going_home" then
    return against("aggro", vars.aggro, "below", method, "resume_above")
  elseif reason == "just_gave_up" then
    return against("the time since it gave up", agent.now_s - vars.dropped_at_s, "below", method, "return_lock_s")
  elseif reason == "target_lost" then
    local lost = "its target has been beyond `lose_target_m`, %.3g, for `lose_target_s`, %.3g"
    return lost:format(method.lose_target_m, method.lose_target_s)
  end
  return "it senses nobody to fight"
end

return words
