-- Takes down why each of a query's points has won or lost, for an agent that is being watched. It decides nothing.

local host = require("host")
local points = require("queries.points")

local report = {}

---@alias Shares table<string, { value: number, weight: number }>

---@class QueryNotes
---@field unmet table<integer, string>
---@field scores table<integer, number>
---@field shares table<integer, Shares>
---@field examined table<integer, boolean>
---@field rule_out fun(point: integer, unmet: string)
---@field score fun(point: integer, score: number, shares: Shares)

--- A record may be only so large.
local POINTS_IN_RECORD = 256

---@return QueryNotes
function report.begin()
  local notes = { unmet = {}, scores = {}, shares = {}, examined = {} }
  function notes.rule_out(point, unmet)
    notes.unmet[point] = "fails " .. unmet
  end
  function notes.score(point, score, shares)
    notes.scores[point], notes.shares[point] = score, shares
  end
  return notes
end

--- For the points that have been ruled out so far.
---@param notes QueryNotes
---@param reason string
---@param count integer
function report.ruled_out(notes, reason, count)
  for point = 1, count do
    notes.unmet[point] = points.score(point) < 0 and reason or nil
  end
end

---@param notes QueryNotes
---@param point integer
---@param score number
---@param shares Shares?
---@param is_waiting boolean
---@param unmet string?
function report.examined(notes, point, score, shares, is_waiting, unmet)
  if is_waiting then
    notes.unmet[point] = "waits for the game's answer"
  elseif unmet then
    notes.rule_out(point, unmet)
  else
    notes.examined[point] = true
    notes.score(point, score, shares or {})
  end
end

--- The consideration on which a point falls farthest behind the winner.
---@param own Shares
---@param winning Shares?
---@return string?
local function weakest(own, winning)
  local found, most = nil, 0
  for name, share in pairs(own) do
    local behind = share.weight * ((winning and winning[name] and winning[name].value or 1) - share.value)
    if behind > most then
      found, most = name, behind
    end
  end
  return found
end

---@param notes QueryNotes
---@param point integer
---@param best integer?
---@param held integer?
---@param has_dear boolean
---@return string
local function verdict(notes, point, best, held, has_dear)
  if point == best then
    return point == held and "is chosen again" or "is chosen"
  elseif notes.unmet[point] then
    return notes.unmet[point]
  elseif best and best == held and notes.scores[point] > notes.scores[best] then
    return "is not better by switch_margin"
  end
  local cause = weakest(notes.shares[point], best and notes.shares[best])
  local untested = has_dear and not notes.examined[point] and ", at best" or ""
  return cause and "loses on " .. cause .. untested or best and "is no better, and no nearer" or "has yet to be tested"
end

---@param notes QueryNotes
---@param agent Agent
---@param query live.PositionQuery
---@param count integer
---@param best integer?
---@param held integer?
---@param has_dear boolean
function report.show(notes, agent, query, count, best, held, has_dear)
  for first = 1, math.max(count, 1), POINTS_IN_RECORD do
    local shown = {}
    for point = first, math.min(count, first + POINTS_IN_RECORD - 1) do
      local score = not notes.unmet[point] and notes.scores[point] or -1
      table.insert(shown, { points.pos(point), score, verdict(notes, point, best, held, has_dear):sub(1, 200) })
    end
    host.explain("observe", {
      query = query.name,
      at_s = agent.now_s,
      first = first,
      points = shown,
      best = best,
      consider = first == 1 and best and notes.shares[best] or nil,
    })
  end
end

return report
