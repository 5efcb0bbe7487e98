---@meta aggro
-- What `require("aggro")` gives: the arithmetic of aggro, and the threat list of the agent whose turn it is.

---@class aggrolib
local aggro = {}

--- 1 up to `full_m`, 0 from `zero_m` on, and linear between.
---@param full_m number
---@param zero_m number
---@param distance_m number
---@return number
---@nodiscard
function aggro.fall(full_m, zero_m, distance_m) end

--- The leash's fall times the chase's, plus the boost, up to 1.
---@param home_m number
---@param target_m number Endless with nothing to chase.
---@param boost number
---@param method live.AggroPlanMethod
---@return number
---@nodiscard
function aggro.level(home_m, target_m, boost, method) end

--- A boost after it has fallen for a while, and has then had some hits added.
---@param boost number
---@param elapsed_s number
---@param hits integer
---@param method live.AggroPlanMethod
---@return number
---@nodiscard
function aggro.boost(boost, elapsed_s, hits, method) end

--- A target's nearness and, for a player, its priority and bias.
---@param distance_m number
---@param is_player boolean
---@param companion_m number The distance to the nearest companion; endless without one.
---@param level number
---@param method live.AggroPlanMethod
---@return number
---@nodiscard
function aggro.score(distance_m, is_player, companion_m, level, method) end

--- Adds threat or, if negative, takes some away. Threat outlasts the memory, but not the agent's death.
---@param memory Memory
---@param amount number
---@return number threat What the thing has now.
function aggro.add_threat(memory, amount) end

--- As `add_threat`, for the source of one of this turn's events. It need not be remembered, but must be alive.
---@param event Message
---@param amount number
---@return number threat
function aggro.blame_source(event, amount) end

---@param memory Memory
---@return number
---@nodiscard
function aggro.threat_of(memory) end

--- How many are on the list, remembered or not.
---@return integer
---@nodiscard
function aggro.count_threats() end

---@param share_kept number From 0 to 1.
function aggro.decay_threats(share_kept) end

---@param memory Memory? Left out: everyone's.
function aggro.clear_threats(memory) end

--- The remembered thing with the most threat. The one that earned some first wins a tie.
---@return Memory?
---@return number threat
---@nodiscard
function aggro.top_threat() end

return aggro
