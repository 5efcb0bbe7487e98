-- What the query that is being run has in hand, for the `point.` inputs. None of it is the agent's state.

local host = require("host")
local observer = require("observer")
local points = require("queries.points")

local survey = {}

---@class Survey
---@field turn integer # In which it began. A turn that fails leaves it unfinished.
---@field query live.PositionQuery|false
---@field asker live.Node|false
---@field round integer
---@field may_ask boolean
---@field target Memory|false
---@field target_pos vector|false
---@field things table<integer?, Memory> # The memory that each point is of, if any.
---@field is_waiting boolean # Set by an input that the game has yet to answer.
local current = { turn = 0, query = false, things = {} }

---@return Survey
function survey.current()
  return current
end

---@param query live.PositionQuery
---@param row state.lists.queries
---@param asker live.Node?
---@param may_ask boolean
function survey.begin(query, row, asker, may_ask)
  current.turn, current.query, current.asker, current.may_ask = host.turn(), query, asker or false, may_ask
  current.round, current.target, current.is_waiting = row.round, row.target, false
  current.target_pos = row.has_target_pos and vector.create(row.target_x, row.target_y, row.target_z)
  table.clear(current.things)
end

--- The length of the line of sight from the point in hand to another place, or of the path from there to it.
---@param agent Agent
---@param sort "sight"|"path"
---@param other vector
---@return number? length_m -1 if there is none, and nothing until the game has answered.
function survey.measure(agent, sort, other)
  local methods, point = agent.methods, points.in_hand()
  local pos = points.pos(point)
  local questions = methods.faculties.questions --[[@as Questions?]]
  if not (questions and table.find(methods.observe.answers, sort)) then
    return observer.clear_line(pos, other) and vector.magnitude(pos - other) or -1
  end
  local length_m =
    questions.ask(agent, current.round, sort, pos, other, current.things[point] or false, current.may_ask)
  if not length_m and not current.may_ask then
    host.warn(
      ("the query `%s` has asked the game all that it may; rule more points out first"):format(current.query.name)
    )
    return -1
  end
  current.is_waiting = current.is_waiting or not length_m
  return length_m
end

return survey
