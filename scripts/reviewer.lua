-- The Reviewer compares the world before and after an Act or Operate, and concludes how well it went.

local host = require("host")

local reviewer = {}

reviewer.state = {
  lists = {
    -- How things stood when an Act or Operate began. Two Acts that run side by side may have the same Review.
    before = { review = false, lane = 0, value = 0 },
  },
}

---@param agent Agent
---@param definition live.ReviewDefinition
---@return number?
local function measure(agent, definition)
  local value = definition.measure(agent, agent.act.target)
  if type(value) == "boolean" then
    return value and 1 or 0
  end
  return type(value) == "number" and value or nil
end

--- Gives what was noted for a Review, and forgets it.
---@param agent Agent
---@param definition live.ReviewDefinition
---@return number?
local function take_note(agent, definition)
  for place, note in ipairs(agent.lists.before) do
    if note.review == definition.name and note.lane == agent.act.lane then
      return table.remove(agent.lists.before, place).value
    end
  end
  return nil
end

--- Notes how things stand, for the Reviews that will ask what changed.
---@param agent Agent
---@param stage "act"|"operate"
---@param name string|false
---@param method live.ReviewMethod
function reviewer.look_before(agent, stage, name, method)
  for _, definition in ipairs(method.reviews) do
    if definition.compare == "change" and definition.measure and table.find(definition[stage], name) then
      take_note(agent, definition)
      local value = measure(agent, definition)
      if value then
        table.insert(agent.lists.before, { review = definition.name, lane = agent.act.lane, value = value })
      end
    end
  end
end

--- From -1, as bad as it gets, to 1, as good.
---@param agent Agent
---@param definition live.ReviewDefinition
---@param outcome string
---@return number score
---@return number? measured
local function judge(agent, definition, outcome)
  if not definition.measure then
    return outcome == "success" and 1 or -1
  end
  local value = measure(agent, definition)
  if value and definition.compare == "change" then
    -- A Review that was added while the Act ran has no "before", and sees no change.
    value = value - (take_note(agent, definition) or value)
  end
  if not value then
    return -1
  end
  local share = (value - definition.bad) / (definition.good - definition.bad)
  return math.clamp(2 * share - 1, -1, 1), value
end

---@param name string
---@param score number
---@param why table
---@return Review
function reviewer.conclude(name, score, why)
  host.trace("review", "done", { name = name, score = score, why = why })
  return { name = name, score = score }
end

---@param agent Agent
---@param stage "act"|"operate"
---@param name string
---@param outcome string
---@param method live.ReviewMethod
---@return Review[]
function reviewer.review(agent, stage, name, outcome, method)
  local reviews = {}
  for _, definition in ipairs(method.reviews) do
    if table.find(definition[stage], name) and (not definition.when or definition.when(agent, agent.act.target)) then
      local score, measured = judge(agent, definition, outcome)
      local why = { [stage] = name, outcome = outcome, measured = measured }
      table.insert(reviews, reviewer.conclude(definition.name, score, why))
    end
  end
  return reviews
end

return reviewer
