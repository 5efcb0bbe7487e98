-- What has happened to a monster: events that its units have yet to see, the hits that it took, and the hp that it lost.

local around = require("rules.around")
local clock = require("clock")
local codes = require("rules.codes")
local heard_events = require("heard_events")
local host = require("host")
local observer = require("observer")
local units = require("rules.units")

local news = {}

local MOST_HITS = 8192
--- A game may tell of a death a little after the blow.
local KILLED_WITHIN_S, MOST_STRUCK = 0.5, 256

---@param agent Agent
---@param id string
---@param key number
---@return state.lists.news? latest
---@return integer count
local function waiting(agent, id, key)
  local latest, count = nil, 0
  for _, item in ipairs(agent.lists.news) do
    if item.unit == id and item.key == key then
      latest, count = item, count + 1
    end
  end
  return latest, count
end

--- Keeps an event for each unit that is on and has a condition that it matches.
---@param agent Agent
---@param book Book
---@param event string
---@param detail any
---@param method live.RulesPlanMethod
---@param hold (fun(): integer)? Keeps the game's event that this is, and gives its serial.
function news.tell(agent, book, event, detail, method, hold)
  if not book.listens[event] then
    return
  end
  for _, state in ipairs(agent.lists.active) do
    for _, condition in ipairs(book.by_id[state.unit].events) do
      local definition = condition.definition
      local count = definition.event == event and definition.count(agent, condition.params, method, detail) or 0
      if count > 0 then
        local item, queued = waiting(agent, state.unit, condition.key)
        local serial = hold and hold() or 0
        if item and (serial == 0 or queued >= heard_events.MOST_HELD) then
          item.count, item.event = item.count + count, serial
        else
          table.insert(agent.lists.news, { unit = state.unit, key = condition.key, count = count, event = serial })
        end
      end
    end
  end
end

local NOTHING = table.freeze({})

--- The oldest event that is waiting for each of a unit's conditions.
---@param agent Agent
---@param unit RuleUnit
---@return table<number, state.lists.news> heard By the condition's key.
---@return integer event The serial of one that the game has sent, or 0.
function news.peek(agent, unit)
  if not agent.lists.news[1] then
    return NOTHING, 0
  end
  local heard, event = {}, 0
  for _, item in ipairs(agent.lists.news) do
    if item.unit == unit.id and not heard[item.key] then
      heard[item.key], event = item, event == 0 and item.event or event
    end
  end
  return heard, event
end

--- A unit sees each event once.
---@param agent Agent
---@param heard table<number, state.lists.news>
function news.use_up(agent, heard)
  if next(heard) then
    units.keep(agent.lists.news, function(item)
      item.count = item.count - (heard[item.key] == item and 1 or 0)
      return item.count > 0
    end)
  end
end

---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
local function look_for_kills(agent, book, method)
  local dead = {}
  for _, body in ipairs(observer.deaths({ line_of_sight = false })) do
    dead[body.id] = true
  end
  units.keep(agent.lists.struck, function(blow)
    if dead[blow.id] then
      news.tell(agent, book, "kill", nil, method)
    end
    return not dead[blow.id] and not clock.is_due(blow.at_s + KILLED_WITHIN_S, agent.now_s)
  end)
  host.wake_at(0)
end

---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
function news.look_for_deaths(agent, book, method)
  news.tell(agent, book, "death", nil, method)
  if agent.lists.struck[1] then
    look_for_kills(agent, book, method)
  end
end

--- A hit counts from the first think that knows of it, wherever between two it came.
---@param agent Agent
function news.freshen_hits(agent)
  local hits, last_think_s = agent.lists.hits, agent.now_s - agent.dt_s
  for place = #hits, 1, -1 do
    if clock.is_due(hits[place].at_s, last_think_s) then
      break
    end
    hits[place].at_s = agent.now_s
  end
end

---@param agent Agent
function news.count_lost_hp(agent)
  local plan, hp = agent.plan, agent.self.hp
  if hp and hp ~= plan.last_hp then
    agent.vars.lost_hp = agent.vars.lost_hp + math.max(0, plan.last_hp - hp)
    plan.last_hp = hp
  end
end

--- A game may send a code's name in place of its number.
---@param set table<string, Code>
---@param given any
---@return number
local function code(set, given)
  return tonumber(given) or set[given or ""] and set[given].id or 0
end

--- Joins the hits of each sort that came at nearly the same time. Only if that is not enough do the oldest go.
---@param hits state.lists.hits[]
local function coarsen(hits)
  local grain_s, first = (hits[#hits].at_s - hits[1].at_s) / 256 + clock.HAIR, {}
  units.keep(hits, function(hit)
    local key = ("%s %s %s"):format(math.floor(hit.at_s / grain_s), hit.type, hit.element)
    local joined = first[key]
    if joined then
      joined.amount, joined.count = joined.amount + hit.amount, joined.count + hit.count
    end
    first[key] = joined or hit
    return not joined
  end)
  local excess = #hits - MOST_HITS / 2
  units.keep(hits, function()
    excess = excess - 1
    return excess < 0
  end)
  host.warn("it has taken so many hits that it is less exact about when the older ones came")
end

---@param agent Agent
---@param book Book
---@param event Message
local function keep_hit(agent, book, event)
  local hits, data, now_s = agent.lists.hits, event.data, agent.now_s
  local seen_by_s = math.min(now_s - agent.dt_s, now_s - book.hits_kept_s - 2 * clock.HAIR)
  while hits[1] and clock.is_due(hits[1].at_s, seen_by_s) do
    table.remove(hits, 1)
  end
  local type, element = code(codes.hit_type, data.type), code(codes.element, data.element)
  local amount, count = tonumber(data.amount) or 0, tonumber(data.merged) or 1
  for place = #hits, math.max(1, #hits - 63), -1 do
    local hit = hits[place]
    if hit.at_s ~= now_s then
      break
    elseif hit.type == type and hit.element == element then
      hit.amount, hit.count = hit.amount + amount, hit.count + count
      return
    end
  end
  if #hits >= MOST_HITS then
    coarsen(hits)
  end
  table.insert(hits, { at_s = now_s, type = type, element = element, amount = amount, count = count })
end

--- A victim that has gone with the blow was killed by it. Any other is watched for a moment.
---@param agent Agent
---@param book Book
---@param event Message
---@param method live.RulesPlanMethod
local function note_blow(agent, book, event, method)
  local struck = agent.lists.struck
  for _, blow in ipairs(struck) do
    if blow.id == event.target_id then
      blow.at_s = agent.now_s
      return
    end
  end
  local is_gone = not observer.target_of(event)
  if is_gone then
    for _, body in ipairs(observer.deaths({ line_of_sight = false })) do
      is_gone = is_gone and body.id ~= event.target_id
    end
  end
  if is_gone then
    news.tell(agent, book, "kill", nil, method)
  end
  if #struck < MOST_STRUCK then
    table.insert(struck, { id = event.target_id, at_s = agent.now_s })
  end
end

---@param agent Agent
---@param book Book
---@param event Message
---@param source Memory?
---@param method live.RulesPlanMethod
function news.hear(agent, book, event, source, method)
  if event.is_target or not event.is_source then
    news.tell(agent, book, "heard", event.name, method, function()
      return heard_events.hold(agent, event, source)
    end)
  end
end

---@param agent Agent
---@param book Book
---@param event Message
---@param method live.RulesPlanMethod
function news.hear_hit(agent, book, event, method)
  if book.listens.kill and event.is_source and event.target_id and not event.is_target then
    note_blow(agent, book, event, method)
  end
  if event.is_target and book.hits_kept_s >= 0 then
    keep_hit(agent, book, event)
  elseif event.is_source and not event.is_target and book.listens.hit_enemy then
    -- One that the blow has done away with is taken to have been an enemy.
    local victim = observer.target_of(event)
    if not victim or not around.is_ally(agent, victim) then
      news.tell(agent, book, "hit_enemy", tostring(event.data.skill), method)
    end
  end
end

--- For the conditions that have to keep an eye on something between checks.
---@param agent Agent
---@param unit RuleUnit
---@param method live.RulesPlanMethod
---@param afresh boolean?
function news.track(agent, unit, method, afresh)
  for _, condition in ipairs(unit.conditions) do
    local track = condition.definition.track
    if track then
      track(agent, condition.params, method, { unit = unit.id }, condition.key, afresh)
    end
  end
end

--- Drops what was kept for a condition that has been edited away.
---@param agent Agent
---@param book Book
function news.fit(agent, book)
  for _, rows in ipairs({ agent.lists.news, agent.lists.marks }) do
    units.keep(rows, function(row)
      for _, condition in ipairs(book.by_id[row.unit] and book.by_id[row.unit].conditions or NOTHING) do
        if condition.key == row.key then
          return true
        end
      end
      return false
    end)
  end
end

return news
