-- What has happened to a monster: events that its units have yet to see, the hits that it took, and the hp that it lost.

local around = require("rules.around")
local clock = require("clock")
local codes = require("rules.codes")
local host = require("host")
local observer = require("observer")
local units = require("rules.units")

local news = {}

local MOST_HITS = 8192

---@param agent Agent
---@param id string
---@param key number
---@return state.lists.news?
local function waiting(agent, id, key)
  for _, item in ipairs(agent.lists.news) do
    if item.unit == id and item.key == key then
      return item
    end
  end
  return nil
end

--- Keeps an event for each unit that is on and has a condition that it matches.
---@param agent Agent
---@param book Book
---@param event string
---@param detail any
---@param method live.RulesPlanMethod
function news.tell(agent, book, event, detail, method)
  if not book.listens[event] then
    return
  end
  for _, state in ipairs(agent.lists.active) do
    for _, condition in ipairs(book.by_id[state.unit].events) do
      local definition = condition.definition
      local count = definition.event == event and definition.count(agent, condition.params, method, detail) or 0
      local item = count > 0 and waiting(agent, state.unit, condition.key)
      if item then
        item.count = item.count + count
      elseif count > 0 then
        table.insert(agent.lists.news, { unit = state.unit, key = condition.key, count = count })
      end
    end
  end
end

local NOTHING = table.freeze({})

--- Shows a unit one event for each of its conditions that has any waiting.
---@param agent Agent
---@param unit RuleUnit
---@return table<number, boolean> heard By the condition's key.
function news.take(agent, unit)
  if not agent.lists.news[1] then
    return NOTHING
  end
  local heard = {}
  units.keep(agent.lists.news, function(item)
    if item.unit == unit.id then
      heard[item.key], item.count = true, item.count - 1
    end
    return item.count > 0
  end)
  return heard
end

---@param agent Agent
---@param book Book
---@param method live.RulesPlanMethod
function news.look_for_deaths(agent, book, method)
  news.tell(agent, book, "death", nil, method)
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
  while hits[1] and not clock.is_due(now_s, hits[1].at_s + book.hits_kept_s) do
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

---@param agent Agent
---@param book Book
---@param event Message
---@param method live.RulesPlanMethod
function news.hear_hit(agent, book, event, method)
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
