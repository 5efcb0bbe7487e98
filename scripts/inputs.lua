-- Inputs that Methods can name, beyond the game's own properties and globals.
-- A project adds its own in scripts/add/inputs.lua. `read` gives nil when there is nothing to know.
-- An entry without it is a field of the target's memory.

local aggro = require("aggro")
local heard_events = require("heard_events")
local host = require("host")
local observer = require("observer")
local threat_list = require("threat_list")

---@type table<string, Input>
local inputs = {}

inputs["target.distance_m"] = { type = "number", help = "How far away the target is believed to be." }
inputs["target.age_s"] = { type = "number", help = "How long since the target was last sensed." }
inputs["target.importance"] = { type = "number", help = "How important the Observer found the target." }
inputs["target.misses"] = { type = "number", help = "How many plans about the target have failed." }
inputs["target.kind"] = { type = "text", help = "What kind of thing the target is." }
inputs["target.alive"] = { type = "boolean", help = "Whether the target was alive when last sensed." }
inputs["target.pos"] = { type = "position", help = "Where the target is believed to be." }

inputs["target"] = {
  type = "entity",
  help = "The target itself.",
  read = function(_, target)
    return target or nil
  end,
}

inputs["target.id"] = {
  type = "entity",
  since = 2,
  help = "The game's id for the target.",
  read = function(_, target)
    return target and target.id or nil
  end,
}

inputs["self.id"] = {
  type = "entity",
  since = 2,
  steady = true,
  help = "The game's id for the agent.",
  read = function(agent)
    return agent.id
  end,
}

inputs["target.is_ally"] = {
  type = "boolean",
  since = 2,
  help = "Whether the target is of the agent's own `faction`.",
  read = function(_, target)
    return target and observer.is_ally(target)
  end,
}

inputs["target.allies_nearer"] = {
  type = "number",
  since = 2,
  help = "How many living allies the agent believes to be nearer to the target than it is itself.",
  read = function(agent, target)
    if not target then
      return nil
    end
    local count = 0
    for _, other in ipairs(agent.memory) do
      local is_nearer = other ~= target and other.alive and vector.magnitude(other.pos - target.pos) < target.distance_m
      count = count + (is_nearer and observer.is_ally(other) and 1 or 0)
    end
    return count
  end,
}

inputs["target.clear_shot"] = {
  type = "boolean",
  since = 2,
  help = "Whether the agent has a clear line to the target: by the game's `sees`, by its `answers`, or else by the walls.",
  read = function(agent, target)
    return target and observer.has_clear_shot(agent, target)
  end,
}

inputs["target.threat"] = {
  type = "number",
  since = 2,
  help = "The threat that the target has earned.",
  read = function(_, target)
    return target and aggro.threat_of(target) or nil
  end,
}

inputs["target.is_top_threat"] = {
  type = "boolean",
  since = 2,
  help = "Whether the target is at the top of the threat list, which it keeps until passed by `threat_margin`.",
  read = function(agent, target)
    return target and target == threat_list.top(agent)
  end,
}

---@param direction vector
---@return number
local function heading_deg(direction)
  return math.deg(math.atan2(direction.z, direction.x))
end

inputs["target.heading_deg"] = {
  type = "number",
  help = "Which way the target lies: 0 along +x, 90 along +z.",
  read = function(agent, target)
    return target and heading_deg(target.pos - agent.pos) or nil
  end,
}

inputs["target.angle_deg"] = {
  type = "number",
  since = 2,
  help = "How far the agent would have to turn to face the target: 0 straight ahead, 180 behind.",
  read = function(agent, target)
    if not target then
      return nil
    end
    local to, facing = target.pos - agent.pos, agent.facing
    return math.deg(math.atan2(math.abs(facing.x * to.z - facing.z * to.x), facing.x * to.x + facing.z * to.z + 0))
  end,
}

local GROUND = vector.create(1, 0, 1)

inputs["target.away"] = {
  type = "position",
  help = "The point `flee_m` from the agent, along the ground and straight away from the target.",
  read = function(agent, target)
    if not target then
      return nil
    end
    local away = (agent.pos - target.pos) * GROUND
    away = vector.magnitude(away) > 0 and away or -agent.facing * GROUND
    away = vector.magnitude(away) > 0 and away or vector.create(-1, 0, 0)
    return agent.pos + vector.normalize(away) * agent.methods.plan.flee_m
  end,
}

inputs["self.pos"] = {
  type = "position",
  help = "Where the agent is.",
  read = function(agent)
    return agent.pos
  end,
}

inputs["self.heading_deg"] = {
  type = "number",
  help = "Which way the agent faces: 0 along +x, 90 along +z.",
  read = function(agent)
    return heading_deg(agent.facing)
  end,
}

inputs["self.home"] = {
  type = "position",
  help = "The agent's home: where it first appeared, unless the game names another.",
  read = function(agent)
    return agent.home
  end,
}

inputs["self.home_distance_m"] = {
  type = "number",
  help = "How far the agent is from home.",
  read = function(agent)
    return vector.magnitude(agent.pos - agent.home)
  end,
}

inputs["plan.has_target"] = {
  type = "boolean",
  help = "Whether the current Plan has a target.",
  read = function(agent)
    return agent.plan.target ~= false
  end,
}

inputs["plan.name"] = {
  type = "text",
  since = 2,
  help = "The Plan that is held.",
  read = function(agent)
    return agent.plan.name or nil
  end,
}

inputs["act.name"] = {
  type = "text",
  since = 2,
  help = "The Act that is running.",
  read = function(agent)
    return agent.act.name or nil
  end,
}

inputs["plan.elapsed_s"] = {
  type = "number",
  help = "How long the current Plan has been held.",
  read = function(agent)
    return agent.plan.name and agent.now_s - agent.plan.started_s or nil
  end,
}

inputs["act.elapsed_s"] = {
  type = "number",
  help = "How long the current Act has been running.",
  read = function(agent)
    return agent.now_s - agent.act.started_s
  end,
}

inputs["time_s"] = {
  type = "number",
  help = "Game time since the host started.",
  read = function(agent)
    return agent.now_s
  end,
}

inputs["random"] = {
  type = "number",
  help = "From 0 to 1, drawn afresh from the agent's own stream each time it is read.",
  read = function()
    return host.random()
  end,
}

-- In these, `*` stands for each of the mind's reviews, events, senses or noticed kinds, and `read` is told which.

inputs["review.*.score"] = {
  type = "number",
  each = "reviews",
  help = "The latest score of this Review, or 0 if it is not remembered.",
  read = function(_, _, name)
    local memory = host.recall("review", name)
    return memory and memory.score or 0
  end,
}

inputs["event.*.age_s"] = {
  type = "number",
  each = "heard",
  help = "How long since the first think that knew of this event; endless if it is not remembered.",
  read = function(_, _, name)
    local memory = host.recall("event", name)
    return memory and memory.age_s or math.huge
  end,
}

inputs["event.*.pos"] = {
  type = "position",
  each = "heard",
  since = 2,
  help = "Where this event happened: its `pos`, or else where its target or its source was.",
  read = function(agent, _, name)
    return heard_events.pos_of(heard_events.find(agent, name))
  end,
}

inputs["event.*.source"] = {
  type = "entity",
  each = "heard",
  since = 2,
  help = "Who caused this event.",
  read = function(agent, _, name)
    return heard_events.source_of(heard_events.find(agent, name))
  end,
}

inputs["event.*.data.*"] = {
  type = "value",
  each = "heard",
  since = 2,
  help = "One of this event's own keys, such as `event.hit.data.amount`.",
  read = function(agent, _, name_and_key)
    return heard_events.data(agent, name_and_key:match("^([^.]*)%.(.*)$"))
  end,
}

inputs["sense.*.count"] = {
  type = "number",
  each = "senses",
  help = "How many living things this sense found in the last think.",
  read = function(_, _, name)
    local memory = host.recall("count", name)
    return memory and memory.score or 0
  end,
}

inputs["memory.*.count"] = {
  type = "number",
  each = "noticed",
  help = "How many of this kind are remembered.",
  read = function(agent, _, kind)
    local count = 0
    for _, memory in ipairs(agent.memory) do
      count = count + (memory.kind == kind and 1 or 0)
    end
    return count
  end,
}

inputs["memory.*.nearest_m"] = {
  type = "number",
  each = "noticed",
  help = "How far away the nearest of this kind is believed to be; endless if none is remembered.",
  read = function(agent, _, kind)
    local nearest = math.huge
    for _, memory in ipairs(agent.memory) do
      nearest = memory.kind == kind and math.min(nearest, memory.distance_m) or nearest
    end
    return nearest
  end,
}

return inputs
