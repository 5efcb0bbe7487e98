-- Questions for a game's own physics and navigation. Those of one think go to the game together, as one Operate of each
-- sort, and so are recorded, saved and hooked as any other. One that the game does not answer is settled by the walls.

local host = require("host")
local observer = require("observer")

---@class Questions: Faculty
local questions = {}

questions.state = {
  plan = { last_round = 0 },
  lists = {
    -- A `round` is one running of a query, or one check of a shot. `answer` is false until it comes; then it is the
    -- length of the line or the path, or -1 if there is none.
    questions = {
      round = 0,
      sort = false,
      thing = false,
      x = 0,
      y = 0,
      z = 0,
      other_x = 0,
      other_y = 0,
      other_z = 0,
      ticket = 0,
      answer = false,
    },
    shots = { target = false, round = 0, is_clear = false, at_s = 0 },
  },
}

local PATIENCE_S = 2
--- A line of fire is asked about this often, and an answer is trusted for this long.
local SHOT_EVERY_S, SHOT_TRUSTED_S = 0.3, 2

---@param sort "sight"|"path"
---@param point vector
---@param other vector
---@return vector from
---@return vector to
local function ends_of(sort, point, other)
  if sort == "sight" then
    return point, other
  end
  return other, point
end

---@param row state.lists.questions
---@return vector from
---@return vector to
local function line_of(row)
  return ends_of(row.sort, vector.create(row.x, row.y, row.z), vector.create(row.other_x, row.other_y, row.other_z))
end

---@param row state.lists.questions
local function settle_by_walls(row)
  local from, to = line_of(row)
  row.answer = observer.clear_line(from, to) and vector.magnitude(to - from) or -1
end

---@param agent Agent
---@return integer round
function questions.begin_round(agent)
  agent.plan.last_round = agent.plan.last_round % 2 ^ 32 + 1
  return agent.plan.last_round
end

---@param agent Agent
---@param round integer
function questions.end_round(agent, round)
  local kept = {}
  for _, row in ipairs(agent.lists.questions) do
    kept[#kept + 1] = row.round ~= round and row or nil
  end
  agent.lists.questions = kept
end

--- Whether a point sees another place, or how far it is to walk from there to the point. In one round it is asked once.
---@param agent Agent
---@param round integer
---@param sort "sight"|"path"
---@param point vector
---@param other vector
---@param thing Memory|false What the point is of. An answer holds for that, though it moves meanwhile.
---@param may_ask boolean
---@return number? length_m -1 if there is no way, and nothing until the game has answered.
function questions.ask(agent, round, sort, point, other, thing, may_ask)
  for _, row in ipairs(agent.lists.questions) do
    if row.round == round and row.sort == sort then
      if thing and row.thing == thing or row.x == point.x and row.z == point.z and row.y == point.y then
        return row.answer or nil
      end
    end
  end
  if not may_ask then
    return nil
  end
  local row = host.new_row("questions")
  row.round, row.sort, row.thing, row.x, row.y, row.z = round, sort, thing, point.x, point.y, point.z
  row.other_x, row.other_y, row.other_z = other.x, other.y, other.z
  table.insert(agent.lists.questions, row)
  return nil
end

---@param agent Agent
---@param round integer
---@return integer asked
---@return boolean is_waiting
function questions.count(agent, round)
  local asked, is_waiting = 0, false
  for _, row in ipairs(agent.lists.questions) do
    if row.round == round then
      asked, is_waiting = asked + 1, is_waiting or not row.answer
    end
  end
  return asked, is_waiting
end

--- What the game last said of the line to a target. It is false until the first answer.
---@param agent Agent
---@param target Memory
---@return boolean
function questions.clear_shot(agent, target)
  local shot = nil
  for _, row in ipairs(agent.lists.shots) do
    shot = row.target == target and row or shot
  end
  if not shot then
    shot = { target = target, round = 0, is_clear = false, at_s = -SHOT_TRUSTED_S }
    table.insert(agent.lists.shots, shot)
  end
  if shot.round == 0 and agent.now_s >= shot.at_s + SHOT_EVERY_S then
    shot.round = questions.begin_round(agent)
    questions.ask(agent, shot.round, "sight", agent.pos, target.pos, false, true)
  end
  return shot.is_clear
end

---@param agent Agent
---@return boolean has_news
local function take_shots(agent)
  local has_news = false
  for _, row in ipairs(table.clone(agent.lists.questions)) do
    for _, shot in ipairs(row.answer and agent.lists.shots or {}) do
      if shot.round == row.round then
        has_news = has_news or shot.is_clear ~= (row.answer >= 0)
        shot.round, shot.is_clear, shot.at_s = 0, row.answer >= 0, agent.now_s
        questions.end_round(agent, row.round)
      end
    end
  end
  return has_news
end

---@param sort "sight"|"path"
---@param given any
---@return number?
local function read_answer(sort, given)
  if given == false or sort == "sight" and given == 0 then
    return -1
  elseif type(given) == "number" then
    return math.max(given, -1)
  end
  return sort == "sight" and given == true and 0 or nil
end

--- The agent thinks at once, unless all that has come is a line of fire that is as it was.
function questions.operate_ended(agent, _, message)
  local result = message.outcome == "success" and type(message.result) == "table" and message.result or {}
  local count, is_whole, is_for_shots = 0, true, true
  for _, row in ipairs(agent.lists.questions) do
    if row.ticket == message.ticket then
      count = count + 1
      row.answer = read_answer(row.sort, result[count]) or false
      if not row.answer then
        is_whole = false
        settle_by_walls(row)
      end
    end
  end
  if not is_whole and message.outcome ~= "cancelled" then
    local expected = message.name == "ask_sight" and "true or false" or "a length or false"
    local cause = message.outcome == "success" and ("its `result` is not a list with %s for each line"):format(expected)
      or "it has ended as " .. message.outcome
    host.warn(("walls serve in place of the game's answer to %s, since %s"):format(message.name, cause))
  end
  local has_news = count > 0 and take_shots(agent)
  for _, row in ipairs(agent.lists.questions) do
    is_for_shots = is_for_shots and row.ticket ~= message.ticket
  end
  return has_news or not is_for_shots
end

---@param agent Agent
---@param sort "sight"|"path"
local function send(agent, sort)
  local rows, from, to = {}, {}, {}
  for _, row in ipairs(agent.lists.questions) do
    if row.sort == sort and row.ticket == 0 and not row.answer and #rows < 512 then
      table.insert(rows, row)
      from[#rows], to[#rows] = line_of(row)
    end
  end
  local ticket = rows[1] and host.ask_game("ask_" .. sort, { from = from, to = to }, PATIENCE_S)
  for _, row in ipairs(rows) do
    row.ticket = ticket or 0
    if not ticket then
      settle_by_walls(row)
      host.think_by(agent.now_s)
    end
  end
end

function questions.finish(agent)
  local shots = agent.lists.shots
  for place = #shots, 1, -1 do
    if not shots[place].target or shots[place].round == 0 and agent.now_s > shots[place].at_s + SHOT_TRUSTED_S then
      questions.end_round(agent, table.remove(shots, place).round)
    end
  end
  send(agent, "sight")
  send(agent, "path")
  take_shots(agent)
end

return questions
