-- Finds a query's best point. The cheap conditions and considerations are worked out for all the points at once. What is
-- dear, such as a line of sight, is then asked only of those that could still win, best first.

local host = require("host")
local points = require("queries.points")
local report = require("queries.report")
local sources = require("queries.sources")
local surveys = require("queries.survey")

local search = {}
local survey = surveys.current()

local LARGEST_BATCH = 128
--- Questions to the game in one running of a query.
local MOST_QUESTIONS = 512

---@return boolean
function search.is_under_way()
  return survey.turn == host.turn() and survey.query ~= false
end

---@param agent Agent
---@param row state.lists.queries
function search.abandon(agent, row)
  local questions = agent.methods.faculties.questions --[[@as Questions?]]
  if questions and row.round > 0 then
    questions.end_round(agent, row.round)
  end
  row.round = 0
end

--- Takes down what the points are to be about. That stays as it is until all the game's answers are in.
---@param agent Agent
---@param query live.PositionQuery
---@param row state.lists.queries
---@return boolean has_a_middle
local function take_bearings(agent, query, row)
  local target = row.target
  local around = not query.around and agent.pos or query.around and query.around.input(agent, target)
  local target_pos = not query.target_pos and target and target.pos
    or query.target_pos and query.target_pos.input(agent, target)
  row.has_target_pos = target_pos and true or false
  if target_pos then
    row.target_x, row.target_y, row.target_z = target_pos.x, target_pos.y, target_pos.z
  end
  if around then
    row.around_x, row.around_y, row.around_z = around.x, around.y, around.z
  end
  return around and true or false
end

--- Goes down the points from the most hopeful, until none that is left could win.
---@param agent Agent
---@param query live.PositionQuery
---@param held integer? The point that it has chosen already.
---@param batch integer How many it may ask the game about.
---@param notes QueryNotes?
---@return integer? best
---@return number score
---@return boolean is_waiting
local function examine(agent, query, held, batch, notes)
  local target, best, best_score, best_total, waiting = survey.target, nil, 0, 0, 0
  for rank = 1, points.rank(math.huge) do
    local point = points.ranked(rank)
    if points.score(point) <= best_total or waiting >= batch then
      break
    end
    points.take_in_hand(point)
    survey.is_waiting = false
    local holds, unmet, score, shares = true, nil, 0, notes and {}
    if query.when then
      holds, unmet = query.when(agent, target)
    end
    if holds and not survey.is_waiting then
      score = query.consider and query.consider(agent, target, 0, shares) or 1
    end
    local total = score > 0 and point == held and score + query.switch_margin or score
    if survey.is_waiting then
      waiting = waiting + 1
    elseif total > best_total then
      best, best_score, best_total = point, score, total
    end
    if notes then
      report.examined(notes, point, score, shares, survey.is_waiting, unmet)
    end
  end
  return best, best_score, waiting > 0
end

---@param agent Agent
---@param query live.PositionQuery
---@param row state.lists.queries
---@param count integer
---@param held integer?
---@param batch integer
---@return integer? best
---@return number score
---@return boolean is_waiting
local function find_best(agent, query, row, count, held, batch)
  local notes = agent.watched and report.begin() or nil
  if query.claims and points.rule_out_claimed(query.spacing_m) and notes then
    report.ruled_out(notes, "is claimed by another", count)
  end
  local has_dear_tests = query.when and query.sift_points(agent, row.target, count, notes and notes.rule_out)
  local has_dear_scores = query.score_points(agent, row.target, count, notes and notes.score)
  local held_score = held and points.score(held) or 0
  if held and held_score > 0 then
    points.set_score(held, held_score + query.switch_margin)
  end
  local best, score, is_waiting = nil, 0, false
  if has_dear_tests or has_dear_scores then
    best, score, is_waiting = examine(agent, query, held, batch, notes)
  elseif points.rank(1) > 0 then
    best = points.ranked(1)
    score = best == held and held_score or points.score(best)
  end
  if notes then
    report.show(notes, agent, query, count, not is_waiting and best or nil, held, has_dear_tests or has_dear_scores)
  end
  return best, score, is_waiting
end

--- Runs a query, or goes on with it. It leaves `row.round` above 0 if it has to wait for the game.
---@param agent Agent
---@param query live.PositionQuery
---@param row state.lists.queries
---@param asker live.Node?
function search.run(agent, query, row, asker)
  local questions = agent.methods.faculties.questions --[[@as Questions?]]
  local asked, is_unanswered = 0, false
  if questions and row.round > 0 then
    asked, is_unanswered = questions.count(agent, row.round)
  end
  if is_unanswered then
    return
  end
  if agent.methods.plan.queries[2] then
    -- With no points, these only run the other queries that they read. Those need the same working space.
    query.sift_points(agent, row.target)
    query.score_points(agent, row.target)
  end
  local has_a_middle = row.round > 0 or take_bearings(agent, query, row)
  local zone, areas = sources.zone_of(agent, query, row.target)
  row.round = row.round > 0 and row.round or questions and questions.begin_round(agent) or 0

  surveys.begin(query, row, asker, asked < MOST_QUESTIONS)
  local count, held = sources.lay_out(agent, query, row, has_a_middle, zone, areas)
  local batch = math.min(LARGEST_BATCH, query.batch + asked)
  local best, score, is_waiting = find_best(agent, query, row, count, held, batch)
  survey.query = false
  if is_waiting then
    return
  end

  search.abandon(agent, row)
  local pos = best and points.pos(best) or vector.zero
  local is_new = row.has_choice ~= (best ~= nil) or pos ~= vector.create(row.x, row.y, row.z)
  row.chosen_at_s, row.has_choice, row.thing, row.score = agent.now_s, best ~= nil, survey.things[best] or false, score
  row.x, row.y, row.z = pos.x, pos.y, pos.z
  if is_new and agent.watched and not asker then
    host.trace("plan", "query", { name = query.name, pos = best and pos, score = best and score, points = count })
  end
end

return search
