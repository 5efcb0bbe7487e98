-- A monster's questions about who is around it, put into the Observer's terms.

local host = require("host")
local observer = require("observer")
local units = require("rules.units")

local around = {}

-- Filled afresh for each question, since a crowd asks a great many.
local box = { behind_m = 0, ahead_m = 0, left_m = 0, right_m = 0, below_m = false, above_m = false }
local in_box = { box = box, property = false, is = false, also = false, enough = false, line_of_sight = false }
local also = { property = false, is = false, has = false }

--- Those in a condition's box who are of its `monster` or its `faction`.
---@param params table
---@param method live.RulesPlanMethod
---@return Query
function around.query(params, method)
  local sides, scale = params.box, method.metres_per_unit
  box.behind_m, box.ahead_m = -sides[1] * scale, sides[2] * scale
  box.left_m, box.right_m = -sides[3] * scale, sides[4] * scale
  box.below_m, box.above_m = sides[5] and -sides[5] * scale or false, sides[6] and sides[6] * scale or false
  in_box.property = params.monster and "monster" or params.faction and "faction" or false
  in_box.is = params.monster or params.faction or false
  in_box.faction, in_box.also, in_box.enough = nil, false, false
  return in_box
end

--- How many of those there are. It may stop counting once it is past `most`.
---@param params table
---@param method live.RulesPlanMethod
---@param most number
---@return integer
function around.count(params, method, most)
  local query = around.query(params, method)
  query.enough = observer.is_unwrapped and math.floor(most) + 2
  return observer.count(query)
end

--- Whether any of those passes a test.
---@param params table
---@param method live.RulesPlanMethod
---@param test fun(other: Percept, params: table): any
---@return boolean
function around.any(params, method, test)
  for _, other in ipairs(observer.survey(around.query(params, method))) do
    if test(other, params) then
      return true
    end
  end
  return false
end

--- Whether any of those has a property that is a value or, with `has`, is a list with the value in it.
---@param params table
---@param method live.RulesPlanMethod
---@param property string
---@param test "is"|"has"
---@param value any
---@return boolean
function around.any_whose(params, method, property, test, value)
  if not observer.is_unwrapped then
    return around.any(params, method, function(other)
      local own = other[property]
      return test == "is" and own == value or test == "has" and type(own) == "table" and table.find(own, value)
    end)
  end
  local query = around.query(params, method)
  also.property, also.is, also.has = property, test == "is" and value, test == "has" and value
  query.also, query.enough = also, 1
  return observer.count(query) > 0
end

--- Those whom an action can pick a target from, nearest first: in its box or, without one, within reach.
---@param params table
---@param book Book
---@param method live.RulesPlanMethod
---@param faction "own"|"other"|nil
---@return Percept[]
function around.candidates(params, book, method, faction)
  local range_m = math.max(method.reach_m, book.largest_box * method.metres_per_unit)
  local query = params.box and around.query(params, method) or { range_m = range_m, line_of_sight = false }
  query.faction = observer.is_unwrapped and faction or nil
  return observer.survey(query)
end

---@param agent Agent
---@param other Percept
---@return boolean
function around.is_ally(agent, other)
  return other.faction ~= nil and other.faction == agent.self.faction
end

--- From 0 to 100, or nothing if the game has not said.
---@param body Percept|{ hp: number?, max_hp: number? }
---@return number?
function around.hp_percent(body)
  local hp, max_hp = body.hp, body.max_hp
  return hp and max_hp and max_hp > 0 and hp * 100 / max_hp or nil
end

--- Of those in a condition's box.
---@param params table
---@param method live.RulesPlanMethod
---@return number[]
function around.hp_percents(params, method)
  local percents = {}
  for _, other in ipairs(observer.survey(around.query(params, method))) do
    percents[#percents + 1] = around.hp_percent(other)
  end
  return percents
end

--- For one condition, and for all of a monster's.
local MOST_MARKS, MOST_MARKS_IN_ALL = 2048, 16000

--- What the nearest in a box have lost is counted from the most that they have had since the unit fired.
---@param agent Agent
---@param params table
---@param method live.RulesPlanMethod
---@param state { unit: string }
---@param key number
---@param afresh boolean?
---@return number[] losses In percent.
function around.mark_hp(agent, params, method, state, key, afresh)
  local before, losses = {}, {}
  units.keep(agent.lists.marks, function(mark)
    local is_own = mark.unit == state.unit and mark.key == key
    before[mark.id] = is_own and not afresh and mark.percent or before[mark.id]
    return not is_own
  end)
  for place, other in ipairs(observer.survey(around.query(params, method))) do
    if place > MOST_MARKS or #agent.lists.marks >= MOST_MARKS_IN_ALL then
      host.warn(("unit %s has too many to watch, and counts only what the nearest lose"):format(state.unit))
      break
    end
    local now = around.hp_percent(other)
    if now then
      local most = math.max(now, before[other._serial] or now)
      table.insert(agent.lists.marks, { unit = state.unit, key = key, id = other._serial, percent = most })
      table.insert(losses, most - now)
    end
  end
  return losses
end

return around
