-- A joint behaviour: agents of one squad each take a role, and run their parts once all that are needed have come.
-- A role is a claim, which lapses when its holder leaves or dies. That is how the others learn of a drop-out.

local board = require("board")
local clock = require("clock")
local direction = require("graph.direction")
local notes = require("graph.notes")
local observer = require("observer")
local run = require("graph.run")
local stimuli = require("graph.stimuli")

local USUAL_GATHER_S = 5

--- What the keys of its claims and values begin with.
---@param node Behaviour
---@return string
local function base_of(node)
  return (direction.scope("squad") or "global/") .. "joint " .. node.name .. "/"
end

---@param think Think
---@param node Behaviour
---@param target Memory|false
---@return live.Role? role One that is needed, before one that is optional.
local function free_role(think, node, target)
  local base, optional = base_of(node), nil
  for _, role in ipairs(node.def.roles) do
    if board.holder(base .. role.name) ~= "other" and (not role.when or role.when(think.agent, target)) then
      if not role.optional then
        return role
      end
      optional = optional or role
    end
  end
  return optional
end

--- When the first of the others came, if any has.
---@param node Behaviour
---@return number? since_s
local function others_since(node)
  local base, first = base_of(node), nil
  for _, role in ipairs(node.def.roles) do
    local holder, since_s = board.holder(base .. role.name)
    first = holder == "other" and math.min(first or math.huge, since_s) or first
  end
  return first
end

--- Anyone may join an offer that stands, but one with `invites` only the invited. Starting one takes `starts_when`.
---@type Obstacle
local function obstacle(think, node, _, target)
  local def, since_s, agent = node.def, others_since(node), think.agent
  local is_invited = stimuli.find(agent, "invitation to " .. node.name)
  if since_s and since_s <= (board.get(base_of(node) .. "ended_at_s") or -1) then
    return "still_ending"
  elseif since_s and def.invites and not is_invited then
    return "not_invited"
  elseif not since_s and (is_invited or def.starts_when and not def.starts_when(agent, target)) then
    return "no_offer"
  end
  return not free_role(think, node, target) and "no_role" or nil
end

--- The first to come says what it is about, and sends any invitation. The others take that target.
---@param node Behaviour
---@param frame Visit
local function introduce(node, frame)
  local key = base_of(node) .. "target"
  if others_since(node) then
    frame.target = observer.hear_of(board.get(key)) or frame.target
    return
  end
  board.set(key, frame.target or nil)
  if node.def.invites then
    board.tell_squad(stimuli.INVITATION, { node = node.name, target = frame.target or nil })
  end
end

--- A number that changes whenever a needed role changes hands, and whether all of those have done their parts.
---@param node Behaviour
---@return number? cast Nothing, while one is empty.
---@return boolean? are_done
local function cast_of(node)
  local base, cast, are_done = base_of(node), 0, true
  for _, role in ipairs(node.def.roles) do
    local holder, since_s = board.holder(base .. role.name)
    if not role.optional and not holder then
      return nil
    elseif not role.optional then
      cast, are_done = cast + since_s, are_done and board.holder(base .. role.name .. " done") ~= nil
    end
  end
  return cast, are_done
end

---@param think Think
---@param node Behaviour
---@param outcome Status
---@return Status
local function end_for_all(think, node, outcome)
  board.set(base_of(node) .. "ended_at_s", think.now_s)
  board.set(base_of(node) .. "outcome", outcome)
  return outcome
end

---@param think Think
---@param node Behaviour
---@param frame Visit
---@param role live.Role
---@return Status
local function play_role(think, node, frame, role)
  local agent, cast, are_done = think.agent, cast_of(node)
  local began_with = notes.get(agent, node.key, false, "cast")
  if began_with and cast ~= began_with then
    return end_for_all(think, node, "failure")
  elseif not cast then
    return clock.has_come(frame.started_s + (node.def.gather_s or USUAL_GATHER_S), think.now_s) and "failure"
      or run.yield(think)
  elseif are_done then
    return end_for_all(think, node, "success")
  end
  notes.set(agent, node.key, false, "cast", cast, true)
  local status = notes.get(agent, node.key, false, "done") and "success"
    or run.only(think, think.graph.nodes[role.node], frame)
  if status == "failure" then
    return role.optional and status or end_for_all(think, node, status)
  elseif status == "success" then
    notes.set(agent, node.key, false, "done", true, true)
    board.claim(base_of(node) .. role.name .. " done")
  end
  return run.yield(think)
end

---@type Tick
local function tick(think, node, frame)
  local agent, base = think.agent, base_of(node)
  ---@type live.Role?
  local role = node.def.roles[notes.get(agent, node.key, false, "role") or false]
  if not role or board.holder(base .. role.name) == "other" then
    role = free_role(think, node, frame.target)
    if not role then
      return "failure"
    end
    notes.set(agent, node.key, false, "role", role.name, true)
  end
  board.claim(base .. role.name)
  local holder, since_s = board.holder(base .. role.name)
  if holder ~= "self" then
    return run.yield(think)
  elseif (board.get(base .. "ended_at_s") or -1) >= since_s then
    return notes.get(agent, node.key, false, "cast") and board.get(base .. "outcome") or "failure"
  elseif frame.count == 0 then
    frame.count = 1
    introduce(node, frame)
  end
  return play_role(think, node, frame, role)
end

---@type table<string, NodeType>
return {
  joint = {
    implied_by = "roles",
    needs = { "roles" },
    takes = { "invites", "starts_when", "gather_s" },
    obstacle = obstacle,
    tick = tick,
    stop = function(_, node)
      for _, role in ipairs(node.def.roles) do
        board.release(base_of(node) .. role.name)
        board.release(base_of(node) .. role.name .. " done")
      end
    end,
  },
}
