-- The Retriever ranks the memories by how much they matter now. A plan or a node weighs the first few that suit it.

local host = require("host")

local retriever = {}

---@param agent Agent
---@param focus Focus? What the current Plan is about.
---@param method live.RetrieveMethod
---@return Memory[] retrieved Best first. Reviews and events are asked for by name, so none is among them.
function retriever.retrieve(agent, focus, method)
  local by_recency, by_importance, by_relevance = method.recency, method.importance, method.relevance
  local half_life_s, near_m = method.half_life_s, method.near_m
  local topic, suits = focus and focus.target, focus and focus.suits
  local watched, now_s = agent.watched, agent.now_s

  for _, memory in ipairs(agent.memory) do
    local nearness = near_m / (near_m + memory.distance_m)
    local on_topic = topic and memory.kind == topic and (not suits or suits(agent, memory))

    local recency = by_recency * half_life_s / (half_life_s + memory.age_s)
    local importance = by_importance * memory.importance
    local relevance = by_relevance * (on_topic and nearness + 1 or nearness) / 2
    local score = recency + importance + relevance
    -- What the agent has not yet had time to react to cannot come to mind.
    memory.salience = memory.ready_at_s <= now_s and score or -math.huge

    if watched then
      local parts = { recency = recency, importance = importance, relevance = relevance }
      host.explain("retrieve", { target = memory, name = memory.name, score = score, parts = parts })
    end
  end
  return agent.memory[1] and host.most_salient(#agent.memory) or agent.memory
end

return retriever
