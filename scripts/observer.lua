-- The Observer turns the world, events and Reviews into Memory. It alone decides what the agent believes.

local aggro = require("aggro")
local faculty = require("faculty")
local heard_events = require("heard_events")
local host = require("host")
local world = require("world")

local observer = {}

-- The age given to a memory that a look has shown to be false. Another sense may yet refresh it.
local GONE = math.huge
-- A count is never crowded out by the things that it counts.
local COUNT_IMPORTANCE = 100
-- For being seen, or for a blow that does no harm.
local LEAST_THREAT = 0.001
-- An age is a sum of many steps, and so is this much less exact than a time.
local SLACK_S = 1e-6
-- The host holds 512 memories, and a think needs room to look.
local MOST_IN_ALL = 384

observer.state = {
  memory = {
    -- How far this agent's guesses about this thing lean, in standard deviations. It is drawn once, because
    -- a fresh error on every look would make the agent change its mind for no reason.
    bias = 0,
    -- When it was last seen, if the agent then saw it go out of sight, or was only told of it.
    left_view_at_s = -1,
  },
}

--- The senses copy the truth into the memory; this spoils it, the more so the farther away the thing is.
---@param memory Memory
---@param sense live.Sense
---@param noticed live.NoticedKind
local function misjudge(memory, sense, noticed)
  if memory.bias == 0 then
    memory.bias = host.normal()
  end
  local lean = memory.bias * memory.distance_m / math.max(sense.range_m, 0.001)
  for _, property in ipairs(noticed.estimated) do
    local truth = memory[property]
    if type(truth) == "number" then
      memory[property] = truth * math.exp(sense.error * lean)
    end
  end
  if sense.position_error_m > 0 then
    local angle = memory.bias * 1000
    memory.pos = memory.pos + vector.create(math.cos(angle), 0, math.sin(angle)) * (sense.position_error_m * lean)
  end
end

---@param agent Agent
---@param memories Memory[]
---@param method live.ObserveMethod
local function weigh(agent, memories, method)
  for _, noticed in ipairs(method.kinds) do
    noticed.weigh(agent, memories, noticed.importance)
  end
end

---@param agent Agent
---@param memory Memory
---@param how string
---@param method live.ObserveMethod
local function meet(agent, memory, how, method)
  if method.delay_s > 0 then
    memory.ready_at_s = agent.now_s + method.delay_s
  end
  if agent.watched then
    host.trace("observe", "notice", { name = memory.kind, target = memory, by = how })
  end
end

---@param agent Agent
---@param memory Memory
---@param reason string
local function forget(agent, memory, reason)
  if agent.watched and memory.id then
    host.trace("observe", "forget", { name = memory.kind, target = memory, why = { reason = reason } })
  end
  host.forget(memory)
end

---@param gone Memory[]
local function give_up(gone)
  for _, memory in ipairs(gone) do
    memory.age_s = GONE
  end
end

--- Whether the agent has no reason to expect a thing to be still where it last was.
---@param agent Agent
---@param memory Memory
---@return boolean
local function has_left_view(agent, memory)
  return math.abs(memory.left_view_at_s - (agent.now_s - memory.age_s)) <= SLACK_S
end

--- Of the things that are not where they were, it keeps those that it saw leave, those that are behind a wall, and those
--- that a faculty holds on to.
---@param agent Agent
---@param missing Memory[]
local function miss(agent, missing)
  for _, memory in ipairs(missing) do
    local saw_it_go = memory.age_s <= agent.dt_s + SLACK_S or has_left_view(agent, memory)
    if world.is_living(memory) and (saw_it_go or world.is_hidden(memory) or faculty.tell(agent, "keeps", memory)) then
      memory.left_view_at_s = agent.now_s - memory.age_s
    else
      memory.age_s = GONE
    end
  end
end

---@param agent Agent
---@param sense live.Sense
---@param method live.ObserveMethod
local function use_sense(agent, sense, method)
  local seen, new, gone = world.look(sense)
  if sense.error > 0 or sense.position_error_m > 0 then
    for _, memory in ipairs(seen) do
      misjudge(memory, sense, method.kinds[memory.kind])
    end
  end
  if seen[1] then
    weigh(agent, seen, method)
  end
  for _, memory in ipairs(new) do
    meet(agent, memory, sense.name, method)
  end
  if gone[1] and method.forgets_missing then
    miss(agent, gone)
  end
end

---@param agent Agent
---@param method live.ObserveMethod
local function hate_on_sight(agent, method)
  for _, other in ipairs(world.survey({ range_m = method.hate_on_sight_m, faction = "other" })) do
    local has_room = aggro.count_threats() < method.capacity
    local memory = other.faction ~= nil and has_room and observer.attend(agent, other, method)
    if memory and aggro.threat_of(memory) == 0 then
      aggro.add_threat(memory, LEAST_THREAT)
    end
  end
end

---@param agent Agent
---@param method live.ObserveMethod
local function follow_threats(agent, method)
  local seen, _, gone = world.follow_threats()
  weigh(agent, seen, method)
  give_up(gone)
end

--- What a memory competes with for room. Each kind that `usable` stands for is apart, and what is known from birth takes none.
---@param memory Memory
---@param knows boolean Whether the mind has that faculty.
---@return string
local function pile_of(memory, knows)
  local kind = memory.kind
  return knows and memory.is_known and "" or kind == "usable" and world.kind_of(memory) or kind
end

--- The memory to give up when there are too many of a kind: the oldest and least important, and of equals the least threat.
--- It is never the Plan's target.
---@param agent Agent
---@param threats table<Memory, number> The greatest threat counts as endless, and stays too.
---@param kind string
---@param knows boolean
---@return Memory?
local function least_missed(agent, threats, kind, knows)
  local weakest, lowest, least_threat = nil, math.huge, 0
  for _, memory in ipairs(agent.memory) do
    local worth = (0.1 + memory.importance) / (1 + memory.age_s)
    if worth <= lowest and pile_of(memory, knows) == kind then
      local threat = threats[memory] or 0
      if (worth < lowest or threat < least_threat) and threat < math.huge and memory ~= agent.plan.target then
        weakest, lowest, least_threat = memory, worth, threat
      end
    end
  end
  return weakest
end

---@param agent Agent
---@return table<Memory, number>
local function threats_by_memory(agent)
  local threats, greatest = {}, aggro.count_threats() > 0 and aggro.top_threat()
  for _, memory in ipairs(greatest and agent.memory or {}) do
    threats[memory] = memory == greatest and math.huge or aggro.threat_of(memory)
  end
  return threats
end

--- Each kind has `capacity` to itself, so that none can crowd out another.
---@param agent Agent
---@param method live.ObserveMethod
local function make_room(agent, method)
  local counts, kinds, knows = {}, {}, agent.methods.faculties.knowledge ~= nil
  for _, memory in ipairs(agent.memory) do
    local kind = pile_of(memory, knows)
    local count = counts[kind]
    if not count then
      table.insert(kinds, kind)
    end
    counts[kind] = (count or 0) + 1
  end
  counts[""] = 0
  local threats = nil
  while true do
    local commonest = kinds[1]
    for _, kind in ipairs(kinds) do
      commonest = counts[kind] > counts[commonest] and kind or commonest
    end
    if counts[commonest] <= method.capacity and #agent.memory <= MOST_IN_ALL or counts[commonest] == 0 then
      return
    end
    threats = threats or threats_by_memory(agent)
    local weakest = least_missed(agent, threats, commonest, knows)
    counts[commonest] = counts[commonest] - 1
    if weakest then
      forget(agent, weakest, "crowded_out")
    end
  end
end

--- What it has heard since its last think is as new at this one, wherever between the two it came.
---@param agent Agent
local function freshen_news(agent)
  for _, memory in ipairs(agent.memory) do
    if memory.age_s < agent.dt_s - SLACK_S and not has_left_view(agent, memory) then
      memory.age_s = 0
    end
  end
end

---@param agent Agent
---@param method live.ObserveMethod
function observer.observe(agent, method)
  if agent.has_news then
    freshen_news(agent)
  end
  for _, sense in ipairs(method.senses) do
    if sense.counts then
      host.remember("count", sense.name, world.count(sense), COUNT_IMPORTANCE)
    else
      use_sense(agent, sense, method)
    end
  end
  if method.hate_on_sight_m > 0 then
    hate_on_sight(agent, method)
  end
  if method.follows_threats and aggro.count_threats() > 0 then
    follow_threats(agent, method)
  end
  if method.follows_threats and agent.plan.target then
    world.follow(agent.plan.target --[[@as Memory]])
  end
end

-- A planner's own questions about the world. The answers are true, and are not limited by Memory's capacity. To make
-- an agent miscount, or overlook something, wrap one of these.
observer.count, observer.survey, observer.deaths = world.count, world.survey, world.deaths
observer.target_of, observer.follow, observer.clear_line = world.target_of, world.follow, world.clear_line
observer.is_ally, observer.standing = world.is_ally, world.standing
observer.kind_of, observer.census, observer.has_walls = world.kind_of, world.census, world.has_walls

--- How many slots the game says that one thing has, if it does.
---@param memory Memory
---@return any
function observer.slots_of(memory)
  return world.truth(memory, "slots")
end

---@param agent Agent
---@param target Memory
---@return boolean
function observer.has_clear_shot(agent, target)
  local methods, is_seen = agent.methods, world.game_sees(target)
  local questions = methods.faculties.questions --[[@as Questions?]]
  if is_seen ~= nil then
    return is_seen
  elseif questions and table.find(methods.observe.answers, "sight") then
    return questions.clear_shot(agent, target)
  end
  return observer.clear_line(agent.pos, target.pos)
end

--- Remembers the nearest things of a kind that it knows from birth, wherever they are.
---@param agent Agent
---@param noticed live.NoticedKind
---@param method live.ObserveMethod
---@return Memory[]
function observer.know(agent, noticed, method)
  local known, new, is_cut_short = world.know(noticed.name, noticed.known_when, method.capacity)
  weigh(agent, new, method)
  for _, memory in ipairs(agent.watched and new or {}) do
    host.trace("observe", "notice", { name = memory.kind, target = memory, by = "known" })
  end
  if is_cut_short then
    host.warn(("it knows of only the nearest `%s`s, since there are more than its `capacity`"):format(noticed.name))
  end
  return known
end

--- Whether what an Operate is aimed at has died or been removed. If the game was given the entity itself, the agent knows
--- that without seeing it.
---@param memory Memory
---@param aim "entity"|"belief"
---@param method live.ObserveMethod
---@param agent Agent
---@return boolean
function observer.has_lost(memory, aim, method, agent)
  local is_just_sensed = memory.age_s == 0 and agent.dt_s > 0 and not agent.has_news and not agent.messages[1]
  if is_just_sensed and memory.alive then
    return false
  end
  local would_know = memory.age_s == GONE or method.follows_threats or aim == "entity" and method.forgets_missing
  if would_know and not world.is_living(memory) then
    memory.age_s = GONE
    return true
  end
  return not memory.alive
end

--- The host's news that someone has joined the agent's side, or left it.
observer.SIDE_CHANGED = "side.changed"

--- One who has joined is no threat. Either way, what was believed of it no longer holds.
---@param agent Agent
---@param event Message
---@param let_go fun(memory: Memory) Is told of its memory, before that is forgotten.
function observer.hear_of_side(agent, event, let_go)
  if event.data.is_ally then
    aggro.blame_source(event, -math.huge)
  end
  for _, memory in ipairs(agent.memory) do
    if memory.id == event.source_id then
      let_go(memory)
      return forget(agent, memory, "changed_sides")
    end
  end
end

--- Remembers something that another agent has told of.
---@param id EntityId?
---@return Memory?
function observer.hear_of(id)
  return id and (world.hear_of(id)) or nil
end

--- Remembers one of the things that a survey found, so that it can be a target.
---@param agent Agent
---@param percept Percept
---@param method live.ObserveMethod
---@return Memory?
function observer.attend(agent, percept, method)
  local memory, is_new = world.remember(percept)
  if memory then
    weigh(agent, { memory }, method)
    if is_new then
      meet(agent, memory, "survey", method)
    end
  end
  return memory
end

---@param agent Agent
---@param method live.ObserveMethod
function observer.forget(agent, method)
  if not agent.memory[1] then
    return
  end
  for _, memory in ipairs(host.older_than(method.forget_s)) do
    if memory.age_s == GONE or not faculty.tell(agent, "keeps", memory) then
      forget(agent, memory, memory.age_s == GONE and "gone" or "faded")
    end
  end
  if #agent.memory > method.capacity then
    make_room(agent, method)
  end
end

--- Until when no memory will fade or come to mind.
---@param agent Agent
---@param method live.ObserveMethod
---@return number until_s
function observer.steady_until(agent, method)
  local until_s, now_s = math.huge, agent.now_s
  for _, memory in ipairs(agent.memory) do
    local ready_at_s = memory.ready_at_s > now_s and memory.ready_at_s or math.huge
    until_s = math.min(until_s, ready_at_s, now_s + method.forget_s - memory.age_s)
  end
  return until_s
end

--- Takes another agent's word for where something was, unless it knows better.
---@param agent Agent
---@param event Message
---@param method live.ObserveMethod
---@return Memory?
local function believe(agent, event, method)
  local memory, is_new, is_news = world.believe(event)
  if memory and is_news then
    memory.left_view_at_s = agent.now_s - memory.age_s
    weigh(agent, { memory }, method)
    host.trace("observe", "told", { name = memory.kind, target = memory, by = event.data.teller, age_s = memory.age_s })
  end
  if memory and is_new then
    meet(agent, memory, "word", method)
  end
  return memory
end

--- Remembers that an event happened and, if it gives its source away, the source.
---@param agent Agent
---@param event Message
---@param method live.ObserveMethod
---@return Memory? source
function observer.hear(agent, event, method)
  local heard, is_told = method.events[event.name], event.data["told.age_s"] ~= nil
  local told_of = is_told and believe(agent, event, method) or nil
  if not heard then
    return nil
  end
  if heard.importance > 0 or heard_events.is_timed(agent, event.name) then
    host.remember("event", event.name, tonumber(event.data.amount) or 1, heard.importance)
  end
  local source, is_new = told_of, false
  if not is_told and (heard.reveals_source or heard.threat > 0 and event.is_target) then
    source, is_new = world.reveal(event)
    if source then
      weigh(agent, { source }, method)
      if is_new then
        meet(agent, source, event.name, method)
      end
    end
    if heard.threat > 0 and event.is_target then
      local threat = math.max(LEAST_THREAT, heard.threat * (tonumber(event.data.amount) or 1))
      if source then
        aggro.add_threat(source, threat)
      else
        aggro.blame_source(event, threat)
      end
    end
  end
  heard_events.hear(agent, event, source)
  return source
end

---@param review Review
---@param method live.ObserveMethod
function observer.remember_review(review, method)
  host.remember("review", review.name, review.score, method.review_importance)
end

--- While neither is wrapped, a planner may leave more of a question to the host, which is far quicker in a crowd.
observer.is_unwrapped = observer.count == world.count and observer.survey == world.survey

return observer
