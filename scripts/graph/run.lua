-- Starts, ticks and ends nodes. Every node of every type passes through here, so each start has exactly one end.

local acts = require("graph.acts")
local clock = require("clock")
local guests = require("graph.guests")
local host = require("host")
local locks = require("graph.locks")
local notes = require("graph.notes")
local places = require("places")
local relevance = require("graph.relevance")
local retries = require("graph.retries")
local stack = require("graph.stack")
local thinks = require("graph.thinks")

local run = {}

--- Twice what a graph may be, so only calls that lead back to themselves reach it.
local DEEPEST = 64
local GONE_KEPT_S = 600

--- Traces the nodes that have been entered. Those that only led to conditions are never traced.
---@param think Think
function run.announce(think)
  if think.unannounced then
    for _, frame in ipairs(think.unannounced) do
      host.trace(
        "plan",
        "enter",
        { name = stack.name_of(frame.node), depth = frame.depth, target = frame.target or nil }
      )
    end
    think.unannounced = false
  end
end

--- Keeps where an interrupted node has come to or, for any other outcome, forgets that.
---@param think Think
---@param frame Visit
---@param outcome string
local function keep_place(think, frame, outcome)
  local agent, is_cut = think.agent, outcome == "interrupted"
  notes.set(agent, frame.node, false, "resume_count", is_cut and frame.count or nil)
  notes.set(agent, frame.node, false, "resume_mark", is_cut and frame.mark or nil)
  notes.set(agent, frame.node, false, "resume_elapsed_s", is_cut and think.now_s - frame.started_s or nil)
end

--- A node that an edit has taken away may be back with the next, as when a file arrives in two pieces. So it leaves
--- behind all that it might have, and those that went long ago are forgotten.
---@param think Think
---@param frame Visit
---@param outcome string
local function take_notes_of_the_gone(think, frame, outcome)
  local agent, name = think.agent, stack.name_of(frame.node)
  if not think.graph.nodes[name] then
    notes.forget_the_gone(agent, think.graph, think.now_s - GONE_KEPT_S)
    notes.set(agent, name, false, "ended_at_s", think.now_s)
    notes.set(agent, frame.node, false, "gone_at_s", think.now_s)
    keep_place(think, frame, outcome)
  end
end

--- What a node leaves behind for its next start.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param outcome string
local function take_notes(think, node, frame, outcome)
  local agent, def, name = think.agent, node.def, node.name
  if def.cooldown_s and not (think.has_balked and think.displaced and outcome == "failure") then
    notes.set(agent, name, false, "ended_at_s", think.now_s)
  end
  if def.avoid_failed_s and frame.target and outcome == "failure" then
    notes.set(agent, name, frame.target, "failed_at_s", think.now_s)
  end
  if def.resume then
    keep_place(think, frame, outcome)
  end
  thinks.stir(think)
end

--- Ends the frame at a place, which has no children left.
---@param think Think
---@param place integer
---@param outcome string? Left out, it is interrupted, unless its work turns out to be over.
---@return string outcome
local function leave(think, place, outcome)
  local agent, frame = think.agent, think.frames[place]
  local node = think.graph.by_key[frame.node]
  local has_started = frame.started_s >= 0
  outcome = outcome
    or node and has_started and node.finished and node.finished(think, node, frame)
    or not node and acts.outcome(frame)
    or "interrupted"
  if not node or node.type.is_leaf then
    if agent.plan.guest then
      guests.dismiss(think, frame, outcome)
    end
    acts.release(agent, frame, node and node.name or stack.name_of(frame.node), outcome)
  end
  if node and has_started and node.type.stop then
    node.type.stop(think, node, frame, outcome)
  end
  if node and has_started and outcome ~= "interrupted" and (outcome == "failure" or agent.lists.failed_work[1]) then
    retries.note(think, node, frame, outcome)
  end
  if node and has_started and node.leaves_notes then
    take_notes(think, node, frame, outcome)
  elseif not node and has_started then
    take_notes_of_the_gone(think, frame, outcome)
    host.wake_at(0)
  elseif outcome ~= "interrupted" and frame.started_s < think.now_s then
    host.wake_at(0)
  end
  if frame.count > 0 and frame.started_s == think.now_s and node and node.type.is_leaf then
    -- Its Act has come and gone in this think, and would in the next. Hooks see that, so none may be skipped.
    host.wake_at(0)
  end
  if agent.lists.notes[1] then
    notes.prune(agent, frame.node)
  end

  if think.frames[place + 1] then
    table.remove(think.frames, place)
  else
    think.frames[place] = nil
  end
  if node and node.lock then
    locks.release(think, node)
  end
  local unannounced = think.unannounced and table.find(think.unannounced, frame)
  if unannounced then
    table.remove(think.unannounced --[[@as Visit[] ]], unannounced)
  elseif think.watched then
    host.trace("plan", "leave", { name = stack.name_of(frame.node), outcome = outcome })
  end
  return outcome
end

--- Ends a frame, after interrupting its descendants from the deepest up.
---@param think Think
---@param frame Visit
---@param outcome string?
local function close(think, frame, outcome)
  local place = stack.place_of(think.frames, frame)
  if place then
    for below = stack.after(think.frames, place) - 1, place + 1, -1 do
      local child, above = think.frames[below], think.frames[below - 1]
      local ended, parent = leave(think, below), above.depth < child.depth and think.graph.by_key[above.node]
      -- A step that was over just as its parent was interrupted is not to be taken again.
      if parent and parent.resumes and parent.type.counts == ended then
        above.count = places.find(parent.marks, above.count, above.mark) + 1
        above.mark = above.mark and parent.marks[above.count] or false
      end
    end
    leave(think, place, outcome)
  end
end

---@param think Think
---@param frame Visit?
function run.interrupt(think, frame)
  if frame then
    close(think, frame)
  end
end

--- To be called before a node begins anything that will last. The branches that it replaces end first.
---@param think Think
function run.commit(think)
  while think.displaced do
    local displaced = think.displaced --[[@as Displaced]]
    think.displaced = displaced.outer
    close(think, displaced.frame)
  end
  run.announce(think)
end

--- To be called by a node that does something and is over at once. That ends a rival, but not a step that comes later.
---@param think Think
function run.take_effect(think)
  local displaced = think.displaced
  while displaced do
    if displaced.is_rival then
      close(think, displaced.frame)
    end
    displaced = displaced.outer
  end
  run.announce(think)
end

--- What a child's status is to a parent that would fail with it.
---@param node Behaviour
---@param status Status
---@return Status
function run.excused(node, status)
  return status == "failure" and node.is_optional and "success" or status
end

--- For a node that has more to do, but not in this think.
---@param think Think
---@return Status
function run.yield(think)
  run.commit(think)
  host.wake_at(0)
  return "running"
end

--- Puts a node that is starting where it was when it was interrupted.
---@param think Think
---@param node Behaviour
---@param frame Visit
function run.resume(think, node, frame)
  local count = notes.get(think.agent, node.key, false, "resume_count")
  if count then
    frame.count, frame.mark =
      node.type.is_leaf and 0 or count, notes.get(think.agent, node.key, false, "resume_mark") or false
    frame.started_s = think.now_s - notes.get(think.agent, node.key, false, "resume_elapsed_s")
    keep_place(think, frame, "resumed")
  end
end

---@param think Think
---@param node Behaviour
---@param frame Visit
---@return Status? status Nothing, once it has its lock.
local function wait_for_lock(think, node, frame)
  if node.is_aside then
    -- It is over at once and runs beside a sibling, so it neither holds a lock nor waits for one.
    local is_held = locks.is_held(think, node, frame)
    frame.started_s = is_held and -1 or think.now_s
    return is_held and (node.def.if_locked == "succeed" and "success" or "failure") or nil
  end
  local standing, if_locked = locks.take(think, node, frame), node.def.if_locked or "fail"
  if standing == "taken" then
    if frame.started_s < 0 then
      frame.started_s = think.now_s
      run.resume(think, node, frame)
    end
    think.serial = think.serial + 1
    return nil
  elseif standing == "asked" or if_locked == "wait" then
    run.interrupt(think, stack.child(think.frames, frame))
    return run.yield(think)
  end
  return if_locked == "succeed" and "success" or "failure"
end

---@param think Think
---@param node Behaviour
---@param frame Visit
---@return Status
local function step(think, node, frame)
  think.steps = think.steps + 1
  if think.steps > relevance.MOST_STEPS then
    relevance.cut_short()
    close(think, frame, "failure")
    return "failure"
  end
  local status = node.lock and wait_for_lock(think, node, frame) or node.tick(think, node, frame)
  if status == "running" and node.has_timeout and frame.started_s >= 0 then
    status = clock.has_come(frame.started_s + node.def.timeout_s, think.now_s) and "failure" or status
  end
  if status ~= "running" then
    close(think, frame, status)
  end
  return status
end

--- Goes on with a running node. One that is no longer relevant is interrupted, which to its parent is a failure.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return Status
---@return boolean? needs_another_target
function run.tick(think, node, frame)
  local holds, needs_another_target = relevance.holds(think, node, frame)
  if holds or node.finished and frame.started_s >= 0 and node.finished(think, node, frame) then
    return step(think, node, frame)
  end
  close(think, frame)
  return "failure", needs_another_target
end

--- Starts a node that is relevant.
---@param think Think
---@param node Behaviour
---@param parent Visit?
---@param target Memory|false
---@return Status
function run.start(think, node, parent, target)
  if parent and parent.depth >= DEEPEST then
    host.warn(("subgraphs call one another more than %d nodes deep, so `%s` fails"):format(DEEPEST, node.name))
    return "failure"
  elseif think.agent.lists.failed_work[1] and retries.are_spent(think, node, parent, target) then
    relevance.explain(think, node, "keeps_failing")
    return "failure"
  elseif not host.pass_node(node.name, target) then
    thinks.stir(think)
    return "failure"
  end
  local frame = stack.push(think, node, parent, target)
  if node.resumes and not node.lock then
    run.resume(think, node, frame)
  end
  return step(think, node, frame)
end

--- Starts a node if it is relevant.
---@param think Think
---@param node Behaviour
---@param parent Visit?
---@return Status? status Nothing, if it is passed over.
function run.try(think, node, parent)
  local is_relevant, target = relevance.check(think, node, parent, parent and parent.target or false)
  return is_relevant and run.start(think, node, parent, target) or nil
end

--- As `start`, for a node that outranks a running sibling. That ends only if this one comes to do something.
---@param think Think
---@param node Behaviour
---@param parent Visit
---@param target Memory|false
---@param sibling Visit?
---@return Status
function run.start_as_rival(think, node, parent, target, sibling)
  local outer = think.displaced
  think.displaced = sibling and { frame = sibling, outer = outer, is_rival = true } or outer
  local status = run.start(think, node, parent, target)
  think.displaced, think.has_balked = think.displaced and outer, outer and think.has_balked
  return status
end

--- As `try`, for a node that is to end a running sibling only if it comes to last.
---@param think Think
---@param node Behaviour
---@param parent Visit
---@param sibling Visit?
---@return Status?
function run.try_in_place_of(think, node, parent, sibling)
  local outer = think.displaced
  think.displaced = sibling and { frame = sibling, outer = outer } or outer
  local status = run.try(think, node, parent)
  think.displaced = think.displaced and outer
  return status
end

--- A frame's running child, and its node. One that has been edited away is interrupted.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return Visit? child
---@return Behaviour? child_node
function run.child(think, node, frame)
  local child = stack.child(think.frames, frame)
  local child_node = child and node.child_by_key[child.node]
  if child and not child_node then
    close(think, child)
    return nil, nil
  end
  return child, child_node
end

--- For a node that goes through its children in order: the place to go on from, wherever an edit has moved that to.
---@param node Behaviour
---@param frame Visit
---@param running Behaviour?
---@return integer
function run.place(node, frame, running)
  local place = frame.count
  if node.marks[place] ~= frame.mark then
    place = places.find(node.marks, place, frame.mark)
  end
  -- A redirect may have put it at any child.
  if running and node.children[place] ~= running then
    place = table.find(node.children, running) or 1
  end
  return math.max(1, place)
end

--- Goes on with the one child that a node has just now, or starts it in place of any other.
---@param think Think
---@param child_node Behaviour
---@param frame Visit
---@return Status
function run.one(think, child_node, frame)
  local child = stack.child(think.frames, frame)
  if child and child.node == child_node.key then
    return (run.tick(think, child_node, child))
  end
  run.interrupt(think, child)
  return run.try(think, child_node, frame) or "failure"
end

--- The same, for a parent that would fail with that child.
---@param think Think
---@param child_node Behaviour
---@param frame Visit
---@return Status
function run.only(think, child_node, frame)
  return run.excused(child_node, run.one(think, child_node, frame))
end

--- Whether a loop may begin another round. If not, it has been interrupted.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return boolean
function run.may_go_round(think, node, frame)
  local may = relevance.holds(think, node, frame, true)
  if not may then
    close(think, frame)
  end
  return may
end

return run
