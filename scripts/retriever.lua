-- The Retriever picks the few memories that matter now. The Planner sees only these.

local host = require("host")

local retriever = {}

-- Working space, refilled on every call. Nothing is carried from one think to the next.
---@type Memory[]
local best = {}
---@type number[]
local best_scores = {}

--- How much a memory has to do with what the agent is doing, from 0 to 1.
---@param agent Agent
---@param memory Memory
---@param focus Focus?
---@param near_m number
---@return number
local function relevance(agent, memory, focus, near_m)
  local nearness = near_m / (near_m + memory.distance_m)
  if focus and memory.kind == focus.target and (not focus.suits or focus.suits(agent, memory)) then
    return 0.5 + 0.5 * nearness
  end
  return 0.5 * nearness
end

--- Slides a memory into its place among the `held` best. On a tie the one remembered first stays ahead.
---@param memory Memory
---@param score number
---@param held integer
local function rank(memory, score, held)
  local place = held
  while place > 1 and best_scores[place - 1] < score do
    best[place], best_scores[place] = best[place - 1], best_scores[place - 1]
    place = place - 1
  end
  best[place], best_scores[place] = memory, score
end

---@param agent Agent
---@param focus Focus? What the current Plan is about.
---@param method live.RetrieveMethod
---@return Memory[] retrieved Best first.
function retriever.retrieve(agent, focus, method)
  local by_recency, by_importance, by_relevance = method.recency, method.importance, method.relevance
  local half_life_s, near_m, count = method.half_life_s, method.near_m, method.count
  local watched, now_s = agent.watched, agent.now_s
  local held, to_beat = 0, -math.huge

  for _, memory in ipairs(agent.memory) do
    local recency = by_recency * half_life_s / (half_life_s + memory.age_s)
    local importance = by_importance * memory.importance
    local relevant = by_relevance * relevance(agent, memory, focus, near_m)
    local score = recency + importance + relevant
    if watched then
      host.explain("retrieve", { target = memory, score = score, parts = { recency, importance, relevant } })
    end
    -- Reviews and events are asked for by name, so they need not compete with things for a place.
    if score > to_beat and memory.kind ~= "review" and memory.kind ~= "event" and memory.ready_at_s <= now_s then
      held = math.min(held + 1, count)
      rank(memory, score, held)
      if held == count then
        to_beat = best_scores[held]
      end
    end
  end

  for place = #best, held + 1, -1 do
    best[place] = nil
  end
  return best
end

return retriever
