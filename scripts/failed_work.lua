-- Work that keeps failing is left alone, for longer each time. Every planner kind tells this of its failures, and asks it
-- before trying again. A piece of work is a plan, a state, a node or a row, together with its target.

local clock = require("clock")
local host = require("host")

local failed_work = {}

failed_work.state = {
  lists = {
    failed_work = { work = false, has_target = false, target = false, count = 0, until_s = 0, yields_until_s = 0 },
  },
}

local FIRST_REST_S, LONGEST_REST_S, LONGEST_YIELD_S = 2, 60, 10
--- A try that starts later than this after it could have is no retry, and the count begins again.
local RETRY_S = 5
local KEPT_S, MOST_KEPT = 300, 64

--- Whether an Act's end says that the work cannot be done. Without a target, a time-out may be how it is meant to end.
---@param act AgentAct
---@param outcome string
---@return boolean
function failed_work.counts(act, outcome)
  if outcome == "timeout" then
    return act.target ~= false
  end
  return outcome == "failure" or outcome == "refused" or outcome == "not_applicable"
end

---@param agent Agent
---@param work string
---@param target Memory|false
---@return state.lists.failed_work?
---@return integer? place
local function find(agent, work, target)
  for place, row in ipairs(agent.lists.failed_work) do
    if row.work == work and row.target == target and row.has_target == (target ~= false) then
      return row, place
    end
  end
  return nil
end

---@param agent Agent
local function weed(agent)
  local all = agent.lists.failed_work
  for place = #all, 1, -1 do
    local row = all[place]
    if row.has_target and not row.target or agent.now_s - row.until_s > KEPT_S or #all - place >= MOST_KEPT then
      table.remove(all, place)
    end
  end
end

---@param agent Agent
---@param work string
---@param target Memory|false
---@param started_s number
---@param yields boolean? It lets other work go first for a while, even before it is left alone.
---@return boolean gives_up
function failed_work.note(agent, work, target, started_s, yields)
  local last, place = find(agent, work, target)
  local is_retry = last and started_s <= math.max(last.until_s, last.yields_until_s) + RETRY_S
  local count = last and is_retry and last.count + 1 or 1
  local beyond = count - agent.methods.plan.tries
  local rest_s = beyond >= 0 and math.min(LONGEST_REST_S, FIRST_REST_S * 2 ^ beyond) or 0
  if place then
    table.remove(agent.lists.failed_work, place)
  end
  weed(agent)
  table.insert(agent.lists.failed_work, {
    work = work,
    has_target = target ~= false,
    target = target,
    count = count,
    until_s = agent.now_s + rest_s,
    yields_until_s = yields and agent.now_s + math.min(LONGEST_YIELD_S, 2 ^ (count - 1)) or 0,
  })
  if rest_s > 0 then
    host.trace("plan", "give_up", { name = work, target = target or nil, why = { failures = count, for_s = rest_s } })
  end
  return rest_s > 0
end

--- For work that has succeeded.
---@param agent Agent
---@param work string
---@param target Memory|false
function failed_work.clear(agent, work, target)
  if agent.lists.failed_work[1] then
    local _, place = find(agent, work, target)
    if place then
      table.remove(agent.lists.failed_work, place)
    end
    weed(agent)
  end
end

--- Other work has had its turn.
---@param agent Agent
function failed_work.stop_yielding(agent)
  for _, row in ipairs(agent.lists.failed_work) do
    row.yields_until_s = math.min(row.yields_until_s, agent.now_s)
  end
end

---@param agent Agent
---@param work string
---@param target Memory|false
---@param or_yielding boolean?
---@return boolean
function failed_work.is_left_alone(agent, work, target, or_yielding)
  local row = agent.lists.failed_work[1] and find(agent, work, target)
  return row ~= nil
    and not clock.has_come(or_yielding and math.max(row.until_s, row.yields_until_s) or row.until_s, agent.now_s)
end

--- Whether any work at all is being left alone, or lets other work go first.
---@param agent Agent
---@return boolean
function failed_work.holds_any_back(agent)
  for _, row in ipairs(agent.lists.failed_work) do
    if not clock.is_due(math.max(row.until_s, row.yields_until_s), agent.now_s) then
      return true
    end
  end
  return false
end

--- Whether any work on this target is being left alone, so that another would be better.
---@param agent Agent
---@param target Memory
---@return boolean
function failed_work.shuns(agent, target)
  for _, row in ipairs(agent.lists.failed_work) do
    if row.target == target and not clock.has_come(row.until_s, agent.now_s) then
      return true
    end
  end
  return false
end

return failed_work
