-- A monster's questions about who is around it, put into the Observer's terms.

local observer = require("observer")

local around = {}

-- Filled afresh for each question, since a crowd asks a great many.
local box = { behind_m = 0, ahead_m = 0, left_m = 0, right_m = 0 }
local in_box = { box = box, property = false, is = false, line_of_sight = false }

--- Those in a condition's box who are of its `monster` or its `faction`.
---@param params table
---@param method live.RulesPlanMethod
---@return Query
function around.query(params, method)
  local sides, scale = params.box, method.metres_per_unit
  box.behind_m, box.ahead_m = -sides[1] * scale, sides[2] * scale
  box.left_m, box.right_m = -sides[3] * scale, sides[4] * scale
  in_box.property = params.monster and "monster" or params.faction and "faction" or false
  in_box.is = params.monster or params.faction or false
  return in_box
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

--- Those whom an action can pick a target from, nearest first: in its box or, without one, within reach.
---@param params table
---@param book Book
---@param method live.RulesPlanMethod
---@return Percept[]
function around.candidates(params, book, method)
  if params.box then
    return observer.survey(around.query(params, method))
  end
  local range_m = math.max(method.reach_m, book.largest_box * method.metres_per_unit)
  return observer.survey({ range_m = range_m, line_of_sight = false })
end

---@param agent Agent
---@param other Percept
---@return boolean
function around.is_ally(agent, other)
  return other.faction ~= nil and other.faction == agent.self.faction
end

--- From 0 to 100, or nothing if the game has not said.
---@param body Percept|table
---@return number?
function around.hp_percent(body)
  local hp, max_hp = body.hp, body.max_hp
  return hp and max_hp and max_hp > 0 and hp * 100 / max_hp or nil
end

return around
