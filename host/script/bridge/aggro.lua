-- The `aggro` module that scripts require. scripts/types/aggro.lua documents it.

---@type table<string, function>, table
local native, bridge = ...

local level, boost, score = native.level, native.boost, native.score

local aggro = { fall = native.fall, decay_threats = native.decay_threats, count_threats = native.count_threats }

function aggro.level(home_m, target_m, boosted, method)
  local leash_full_m, leash_zero_m = method.leash_full_m, method.leash_zero_m
  return level(home_m, target_m, boosted, leash_full_m, leash_zero_m, method.chase_full_m, method.chase_zero_m)
end

function aggro.boost(boosted, elapsed_s, hits, method)
  return boost(boosted, method.boost_decay_per_s, elapsed_s, hits * method.hit_boost)
end

function aggro.score(distance_m, is_player, companion_m, aggro_level, method)
  local priority, bias_max = method.player_priority, method.player_bias_max
  local consider_m, full_m, zero_m = method.consider_m, method.gap_full_m, method.gap_zero_m
  return score(
    distance_m,
    is_player and 1 or 0,
    companion_m,
    aggro_level,
    consider_m,
    priority,
    bias_max,
    full_m,
    zero_m
  )
end

function aggro.add_threat(memory, amount)
  return native.add_threat(memory._index, amount)
end

function aggro.blame_source(event, amount)
  return native.add_threat_of_source(event.index, amount)
end

function aggro.threat_of(memory)
  return native.threat_of(memory._index)
end

function aggro.clear_threats(memory)
  if memory then
    native.add_threat(memory._index, -math.huge)
  else
    native.decay_threats(0)
  end
end

function aggro.top_threat()
  local index = native.top_threat()
  return bridge.views[index + 1], index >= 0 and native.threat_of(index) or 0
end

return table.freeze(aggro)
