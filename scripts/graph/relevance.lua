-- Whether a node may run and, if not, why it is passed over. Nothing here changes the agent.

local clock = require("clock")
local failed_work = require("failed_work")
local host = require("host")
local locks = require("graph.locks")
local notes = require("graph.notes")
local stack = require("graph.stack")

local relevance = {}

--- Nodes that one think may look at and run. More are taken to be an endless loop.
local MOST_STEPS = 5000
relevance.MOST_STEPS = MOST_STEPS

function relevance.cut_short()
  host.warn(("the graph took more than %d steps in one think, and was cut short"):format(MOST_STEPS))
  host.wake_at(0)
end

---@param think Think
---@param node Behaviour
---@return string
local function unmet_tag(think, node)
  for _, tag in ipairs(think.method.tags) do
    if bit32.btest(bit32.bxor(think.tags, node.tags_wanted), node.tag_mask, bit32.lshift(1, tag.index - 1)) then
      return tag.name
    end
  end
  return ""
end

--- The cheapest reasons: a bit mask, and a look in a set.
---@param think Think
---@param node Behaviour
---@return string? reason
---@return string? detail
local function barred(think, node)
  if node.tag_mask ~= 0 and bit32.band(think.tags, node.tag_mask) ~= node.tags_wanted then
    return "tag", think.watched and unmet_tag(think, node) or nil
  elseif node.may_be_forbidden and think.forbidden[node] then
    return "style", think.forbidden[node]
  end
  return nil
end
relevance.barred = barred

---@param think Think
---@param node Behaviour
---@param memory Memory|false
---@return boolean
local function suits(think, node, memory)
  return memory and memory.kind == node.about and (not node.suits or node.suits(think.agent, memory))
end

---@param think Think
---@param node Behaviour
---@param target Memory|false
---@return boolean
local function has_failed_for(think, node, target)
  local failed_at_s = target and node.avoids_failed and notes.get(think.agent, node.name, target, "failed_at_s")
  return type(failed_at_s) == "number" and not clock.has_come(failed_at_s + node.def.avoid_failed_s, think.now_s)
end

--- The parent's target if that will do, or else the best of the first few that suit. One that the agent has given
--- up on is taken only if there is no other.
---@param think Think
---@param node Behaviour
---@param inherited Memory|false
---@return Memory|false
function relevance.pick_target(think, node, inherited)
  if inherited and suits(think, node, inherited) and not has_failed_for(think, node, inherited) then
    return inherited
  end
  ---@type Memory|false
  local best, best_score, prefer = false, -math.huge, node.def.prefer
  local agent, to_weigh = think.agent, prefer and think.methods.retrieve.count or 1
  local has_failed, about, avoids = agent.lists.failed_work[1], node.about, node.avoids_failed
  for _, memory in ipairs(think.retrieved) do
    if memory.kind == about and suits(think, node, memory) and not (avoids and has_failed_for(think, node, memory)) then
      local is_shunned = has_failed and failed_work.shuns(agent, memory)
      local score = (prefer and prefer(agent, memory) or 0) - (is_shunned and 2 or 0)
      if score > best_score then
        best, best_score = memory, score
      end
      to_weigh = to_weigh - (is_shunned and 0 or 1)
      if to_weigh == 0 then
        break
      end
    end
  end
  return best
end

---@param think Think
---@param node Behaviour
---@return string? reason
---@return string? detail
function relevance.cooling(think, node)
  local cooldown_s = node.def.cooldown_s
  local ended_at_s = cooldown_s and notes.get(think.agent, node.name, false, "ended_at_s")
  if ended_at_s and not clock.has_come(ended_at_s + cooldown_s, think.now_s) then
    return "cooldown", think.watched and ("%.1f s"):format(ended_at_s + cooldown_s - think.now_s) or nil
  end
  return nil
end

--- What matters only at a node's start, and only to the few that have any of it.
---@param think Think
---@param node Behaviour
---@param parent Visit?
---@param target Memory|false
---@return string? reason
---@return string? detail
local function hindrance(think, node, parent, target)
  local def, cooling, left = node.def, relevance.cooling(think, node)
  if cooling then
    return cooling, left
  elseif has_failed_for(think, node, target) then
    return "failed_before"
  elseif node.lock and (def.if_locked or "fail") == "fail" and locks.is_held(think, node, parent) then
    locks.wait_in_line(think, node)
    return "lock", def.lock
  elseif def.enter_when then
    local holds, name = def.enter_when(think.agent, target)
    return not holds and "condition" or nil, name
  end
  return nil
end

---@param think Think
---@param node Behaviour
---@param reason string
---@param detail string?
function relevance.explain(think, node, reason, detail)
  if think.watched then
    host.explain("plan", { name = node.name, score = 0, unmet = reason, detail = detail })
  end
end

--- Whether a node could start, and with what target. It is asked once in a think, unless something changes meanwhile.
---@param think Think
---@param node Behaviour
---@param parent Visit? The nearest frame above it.
---@param inherited Memory|false
---@return boolean is_relevant
---@return Memory|false target
function relevance.check(think, node, parent, inherited)
  if node.judged_in == think.serial and node.judged_for == inherited then
    return node.is_relevant, node.target
  end
  think.steps = think.steps + 1
  if think.steps > MOST_STEPS then
    relevance.cut_short()
    return false, false
  end
  local target, reason, detail = inherited, nil, nil
  if node.may_be_barred then
    reason, detail = barred(think, node)
  end
  if not reason and node.picks_target then
    target = relevance.pick_target(think, node, target)
    reason, detail = not target and "no_target" or nil, node.about or nil
  end
  if not reason and node.when then
    local holds, name = node.when(think.agent, target)
    reason, detail = not holds and "condition" or nil, name
  end
  if not reason and node.may_be_hindered then
    reason, detail = hindrance(think, node, parent, target)
  end
  if not reason and node.obstacle then
    reason, detail = node.obstacle(think, node, parent, target)
  end
  node.judged_in, node.judged_for, node.is_relevant, node.target = think.serial, inherited, not reason, target
  if reason and think.watched then
    relevance.explain(think, node, reason, detail)
  end
  return not reason, target
end

--- Whether the agent has given up on a node's target, and could take another.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return boolean
local function has_better_hope(think, node, frame)
  local agent = think.agent
  if not (agent.lists.failed_work[1] and failed_work.shuns(agent, frame.target)) then
    return false
  end
  -- One that has its target from above would only be handed the same again.
  local parent = stack.parent(think.frames, frame)
  local other = relevance.pick_target(think, node, parent and parent.target or false)
  return other and not failed_work.shuns(agent, other)
end

--- Whether a running node may go on or, if it is a loop, begin another round.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param is_between_rounds boolean?
---@return boolean
---@return boolean? needs_another_target
function relevance.holds(think, node, frame, is_between_rounds)
  if think.resisting and think.resisting[frame] and not is_between_rounds then
    return true
  end
  -- A node that is forced from outside has no origin, and not even a tag or a style stops that.
  if think.route and think.route.nodes[node] and not (think.route.origin and barred(think, node)) then
    return true
  end
  local reason, detail = nil, nil
  if node.may_be_barred then
    reason, detail = barred(think, node)
  end
  if not reason and node.picks_target and not suits(think, node, frame.target) then
    reason = "target_lost"
  elseif not reason and node.picks_target and has_better_hope(think, node, frame) then
    reason = "keeps_failing"
  elseif not reason and node.when then
    local holds, name = node.when(think.agent, frame.target)
    reason, detail = not holds and "condition" or nil, name
  end
  if reason and think.watched then
    relevance.explain(think, node, reason, detail)
  end
  return not reason, reason == "target_lost" or reason == "keeps_failing"
end

--- The `obstacle` of a node that can do nothing unless one of its children can.
---@type Obstacle
function relevance.of_any_child(think, node, parent, target)
  for _, child in ipairs(think.has_stimuli and node.with_stimuli or node.children) do
    if relevance.check(think, child, parent, target) and not child.is_aside then
      return nil
    end
  end
  return "no_child"
end

---@type Obstacle
function relevance.of_first_child(think, node, parent, target)
  return not node.def.resume and not relevance.check(think, node.children[1], parent, target) and "no_child" or nil
end

return relevance
