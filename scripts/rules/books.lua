-- A book is one monster's rows, joined to the definitions of their conditions and actions.

local actions = require("rules.actions")
local conditions = require("rules.conditions")
local host = require("host")

local books = {}

--- By a monster's rows. A book follows from those and the scripts alone, so this is no agent's state.
---@type table<table, Book>
local bound = {}

---@param definition ActionDefinition
---@return string[]
local function argument_names(definition)
  local names = {}
  for _, param in ipairs(definition.params or {}) do
    table.insert(names, param.name)
  end
  return definition.arguments or names
end

---@param args table<string, any>
---@return boolean
local function is_waited_for(args)
  return args.queued ~= 0 and args.queued ~= false and args.queued ~= "no"
end

---@param row RuleRow
---@param order integer
---@param book Book
---@return RuleUnit
local function bind_unit(row, order, book)
  ---@type RuleUnit
  local unit = { id = row.id, row = row, order = order, conditions = {}, events = {}, actions = {}, only_moves = true }
  for place, call in ipairs(row.conditions) do
    local definition = conditions[call.verb]
    unit.conditions[place] = {
      definition = definition,
      params = call.params,
      key = call.key,
      formula = call.formula,
      is_alternative = call.is_alternative,
      is_negated = call.is_negated,
    }
    unit.is_last = unit.is_last or definition.is_last and not call.is_negated
    if definition.event then
      table.insert(unit.events, unit.conditions[place])
      book.listens[definition.event] = true
    end
    if definition.track and book.tracking[#book.tracking] ~= unit then
      table.insert(book.tracking, unit)
    end
    book.hits_kept_s = math.max(book.hits_kept_s, definition.reads_hits and call.params.ms / 1000 or -1)
    for side = 1, call.params.box and 4 or 0 do
      book.largest_box = math.max(book.largest_box, math.abs(call.params.box[side]))
    end
  end
  for place, call in ipairs(row.actions) do
    local definition = actions[call.verb]
    unit.only_moves = unit.only_moves and definition.moves == true
    unit.actions[place] = {
      definition = definition,
      params = call.params,
      arguments = argument_names(definition),
      formula = call.formula,
      act = definition.act or call.formula and call.params.operate and "do_" .. call.params.operate,
      is_queued = call.params.queued == 1 or call.formula and call.params.operate and is_waited_for(call.params.args),
      delay_s = call.delay_ms / 1000,
      key = call.key,
      sort = call.sort,
      place = place,
      unit = unit,
    }
  end
  return unit
end

---@param rows RuleRows
---@return Book
local function bind(rows)
  local book =
    { key = rows.key, units = {}, by_id = {}, listens = {}, tracking = {}, hits_kept_s = -1, largest_box = 0 }
  for order, row in ipairs(rows.units) do
    book.units[order] = bind_unit(row, order, book)
    book.by_id[row.id] = book.units[order]
  end
  bound[rows] = book
  return book
end

---@param agent Agent
---@param method live.RulesPlanMethod
---@return Book
function books.of(agent, method)
  local monster = agent.self.monster
  local rows = method.units_of(monster)
  if rows.key ~= agent.plan.book and not rows.units[1] then
    local shown = type(monster) == "string" and '"' .. monster .. '", which is text' or tostring(monster)
    host.warn("the rule table has no row for the monster " .. shown .. ", so it does nothing")
  end
  return bound[rows] or bind(rows)
end

--- Notes an action in a way that still finds it after the table has been edited.
---@param mark ActionMark
---@param action RuleAction
function books.mark(mark, action)
  mark.action, mark.key, mark.sort = action.place, action.key, action.sort
end

--- The action that says the same, wherever it has moved to, or else the same one with other parameters.
---@param book Book
---@param id string
---@param mark ActionMark
---@return RuleAction?
function books.find_action(book, id, mark)
  local alike = nil
  for _, action in ipairs(book.by_id[id] and book.by_id[id].actions or {}) do
    if action.key == mark.key then
      return action
    end
    alike = action.sort == mark.sort and action or alike
  end
  return alike
end

return books
