-- Position queries. Reading `query.NAME.pos` runs one, if its last choice has stood for long enough. This file keeps the
-- choices and their claims; scripts/queries/ finds the best point.

local board = require("board")
local clock = require("clock")
local host = require("host")
local points = require("queries.points")
local search = require("queries.search")

---@class Queries: Faculty
local queries = {}

queries.state = {
  lists = {
    -- One query for one target. `round` is not 0 while it waits for the game's answers, and then `around_` and `target_`
    -- stay as they were. `x`, `y` and `z` are its choice, and `taken_` the point that it has claimed.
    queries = {
      query = false,
      asker = false,
      has_target = false,
      target = false,
      read_at_s = 0,
      chosen_at_s = -1,
      has_choice = false,
      thing = false,
      score = 0,
      x = 0,
      y = 0,
      z = 0,
      round = 0,
      around_x = 0,
      around_y = 0,
      around_z = 0,
      has_target_pos = false,
      target_x = 0,
      target_y = 0,
      target_z = 0,
      claim = false,
      claimed_at_s = 0,
      ticket = 0,
      taken_x = 0,
      taken_y = 0,
      taken_z = 0,
    },
  },
}

--- A choice that nothing has read for this long beyond its `every_s` is dropped.
local IDLE_S = 2
--- An agent that is this near to a point which it has claimed is still using it.
local AT_POINT_M = 1.5
local MOST_FALLBACKS = 16

---@param agent Agent
---@param query live.PositionQuery
---@param target Memory|false
---@param asker string|false
---@return state.lists.queries
local function row_of(agent, query, target, asker)
  for _, row in ipairs(agent.lists.queries) do
    if row.query == query.name and row.asker == asker and row.target == target then
      if row.has_target == (target ~= false) then
        return row
      end
    end
  end
  local row = host.new_row("queries")
  row.query, row.asker, row.has_target, row.target, row.read_at_s = query.name, asker, target ~= false, target, -1
  table.insert(agent.lists.queries, row)
  return row
end

---@param row state.lists.queries
---@return vector
local function choice_of(row)
  return vector.create(row.x, row.y, row.z)
end

--- One query's own choice, made again if that is due.
---@param agent Agent
---@param query live.PositionQuery
---@param target Memory|false
---@param asker live.Node?
---@return state.lists.queries row
---@return boolean is_pending It is waiting for the game, and has no choice to go on with.
local function own_choice(agent, query, target, asker)
  local row, now_s = row_of(agent, query, target, asker and asker.name or false), agent.now_s
  if row.read_at_s < now_s and not search.is_under_way() then
    row.read_at_s = now_s
    local is_lost = row.has_choice and query.claims and points.is_claimed(choice_of(row), query.spacing_m)
    row.has_choice = row.has_choice and not is_lost
    row.chosen_at_s = is_lost and -1 or row.chosen_at_s
    if row.round > 0 or row.chosen_at_s < 0 or clock.is_due(row.chosen_at_s + query.every_s, now_s) then
      search.run(agent, query, row, asker)
    end
  end
  local is_stale = row.chosen_at_s < 0 or now_s > row.chosen_at_s + query.every_s + IDLE_S or asker ~= nil
  return row, row.round > 0 and is_stale
end

--- The choice of a query or else of its fallbacks.
---@param agent Agent
---@param name string
---@param target Memory|false|nil
---@param asker live.Node? A node that has a choice of its own, which no other shares.
---@return state.lists.queries? row
---@return boolean is_pending
function queries.choose(agent, name, target, asker)
  local all = agent.methods.plan.queries
  local query = all[name]
  for _ = 0, MOST_FALLBACKS do
    local row, is_pending = own_choice(agent, query, target or false, asker)
    if is_pending or row.has_choice or not query.fallback then
      return not is_pending and row.has_choice and row or nil, is_pending
    end
    query = all[query.fallback]
  end
  return nil, false
end

--- An Operate waits for the game's answers, and then for its claim, so that no two agents set out for one point.
---@param agent Agent
---@param target Memory|false
---@param name string
---@return boolean
local function is_ready(agent, target, name)
  local row, is_pending = queries.choose(agent, name, target)
  local query = row and agent.methods.plan.queries[row.query]
  if not (row and query and query.claims) then
    return not is_pending
  end
  local key = points.key_of(choice_of(row), query.spacing_m > 0)
  for _, other in ipairs(agent.lists.queries) do
    other.claim = other.query ~= row.query and other.claim
  end
  row.claim, row.claimed_at_s, row.taken_x, row.taken_y, row.taken_z = key, agent.now_s, row.x, row.y, row.z
  if board.holder(key) ~= "self" then
    host.think_by(agent.now_s)
    return false
  end
  return true
end

---@param agent Agent
---@param row state.lists.queries
---@return boolean
local function is_using_its_claim(agent, row)
  return row.claimed_at_s == agent.now_s
    or host.is_under_way(row.ticket)
    or vector.magnitude(agent.pos - vector.create(row.taken_x, row.taken_y, row.taken_z)) <= AT_POINT_M
end

function queries.finish(agent, methods)
  local rows, claims = agent.lists.queries, 0
  for place = #rows, 1, -1 do
    local row = rows[place]
    local query = methods.plan.queries[row.query]
    row.claim = query and row.claim and is_using_its_claim(agent, row) and claims < 16 and row.claim or false
    local is_idle = not query or agent.now_s > row.read_at_s + query.every_s + IDLE_S
    if row.claim then
      claims = claims + 1
      board.claim(row.claim)
    elseif is_idle or row.has_target and not row.target then
      search.abandon(agent, table.remove(rows, place))
    end
  end
end

---@param sort "number"|"position"|"entity"
---@param help string
---@param read fun(agent: Agent, row: state.lists.queries): any
---@return Input
local function of_choice(sort, help, read)
  return {
    type = sort,
    each = "queries",
    help = help,
    read = function(agent, target, name)
      local row = queries.choose(agent, name, target)
      return row and read(agent, row) or nil
    end,
  }
end

queries.inputs = table.clone(require("queries.inputs"))

queries.inputs["query.*.found"] = {
  type = "boolean",
  each = "queries",
  help = "Whether this query has a point. It is not known until the game has answered.",
  read = function(agent, target, name)
    local row, is_pending = queries.choose(agent, name, target)
    if is_pending then
      return nil
    end
    return row ~= nil
  end,
}
queries.inputs["query.*.pos"] = of_choice("position", "That point.", function(_, row)
  return choice_of(row)
end)
queries.inputs["query.*.entity"] = of_choice(
  "entity",
  "The thing that it is at, if it is one of `entities`.",
  function(_, row)
    return row.thing
  end
)
queries.inputs["query.*.score"] = of_choice("number", "Its score.", function(_, row)
  return row.score
end)
queries.inputs["query.*.distance_m"] = of_choice("number", "How far the agent is from it.", function(agent, row)
  return vector.magnitude(choice_of(row) - agent.pos)
end)

for _, errand in ipairs({ queries.inputs["query.*.pos"], queries.inputs["query.*.entity"] }) do
  errand.is_ready = is_ready
  errand.given = function(agent, target, name, ticket)
    local row = queries.choose(agent, name, target)
    if row then
      row.ticket = ticket
    end
  end
end

return queries
