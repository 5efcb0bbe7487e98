-- A states node runs one of its children, and its transitions say when another takes over. Its state outlasts an
-- interruption, as a boss's phase does a stagger, so that is kept in notes.

local clock = require("clock")
local host = require("host")
local notes = require("graph.notes")
local resist = require("graph.resist")
local run = require("graph.run")
local stack = require("graph.stack")
local thinks = require("graph.thinks")

--- Transitions in one think.
local MOST_HOPS = 16
--- It is flapping once it has turned straight back this often in a row, each time within so long.
local FLAPS, FLAP_S = 3, 1
--- A root whose state has been unable to run for this long is warned of.
local STUCK_S = 10

---@param think Think
---@param node Behaviour
---@param key string
---@return any
local function recall(think, node, key)
  return notes.get(think.agent, node.name, false, key)
end

---@param think Think
---@param node Behaviour
---@param key string
---@param value any
local function note(think, node, key, value)
  notes.set(think.agent, node.name, false, key, value)
end

---@param think Think
---@param node Behaviour
---@param name string?
local function enter(think, node, name)
  note(think, node, "state", name)
  note(think, node, "state_at_s", name and think.now_s)
  note(think, node, "outcome", nil)
  note(think, node, "stuck_s", nil)
end

--- The first child, unless it has come to another, or a redirect has put it there.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@return Behaviour
local function current_state(think, node, frame)
  local _, running = run.child(think, node, frame)
  local kept = think.graph.nodes[recall(think, node, "state") or false]
  local state = running or kept and node.child_by_key[kept.key] or node.children[1]
  if state ~= kept then
    enter(think, node, state.name)
  end
  return state
end

--- Why a transition's own causes do not hold, if they do not.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param transition live.Transition
---@param outcome string?
---@return string? reason
---@return string? detail
local function unmet(think, node, frame, transition, outcome)
  if transition.outcome and not (outcome and (transition.outcome == outcome or transition.outcome == "any")) then
    return "outcome", transition.outcome
  elseif transition.event and not recall(think, node, "heard " .. transition.event) then
    return "event", transition.event
  elseif transition.when then
    local holds, name = transition.when(think.agent, frame.target)
    return not holds and "condition" or nil, name
  end
  return nil
end

--- What a transition that would fire has to wait for, if anything.
---@param think Think
---@param node Behaviour
---@param frame Visit
---@param state Behaviour
---@param transition live.Transition
---@return string?
local function delay(think, node, frame, state, transition)
  local since_s, least_s = recall(think, node, "state_at_s"), not transition.urgent and state.def.least_s or 0
  if not clock.has_come(since_s + (transition.after_s or 0), think.now_s) then
    return "after_s"
  elseif not clock.has_come(since_s + least_s, think.now_s) then
    return "least_s"
  end
  local is_resisted = resist.against(think, stack.child(think.frames, frame), think.graph.nodes[transition.to or false])
  return is_resisted and "uninterruptible" or nil
end

---@param think Think
---@param node Behaviour
---@param frame Visit
---@param state Behaviour
---@param outcome string?
---@return live.Transition? firing
---@return live.Transition[] waiting Those that will fire once they may.
local function pick(think, node, frame, state, outcome)
  local firing, waiting = nil, {}
  for _, transition in ipairs(node.def.transitions) do
    if table.find(transition.from, state.name) or not transition.from[1] and transition.to ~= state.name then
      local reason, detail = unmet(think, node, frame, transition, outcome)
      local wait = not reason and delay(think, node, frame, state, transition) or nil
      if wait then
        table.insert(waiting, transition)
      elseif not reason and (not firing or transition.priority > firing.priority) then
        firing = transition
      end
      if think.watched and (reason or wait) then
        local name = node.name .. "." .. transition.name
        host.explain("plan", { name = name, score = 0, unmet = reason or wait, detail = detail })
      end
    end
  end
  return firing, waiting
end

---@param think Think
---@param node Behaviour
---@param state Behaviour
---@param transition live.Transition
---@return boolean
local function is_flapping(think, node, state, transition)
  local is_quick = think.now_s - recall(think, node, "state_at_s") < FLAP_S
  local turns_back = is_quick and not transition.outcome and transition.to == recall(think, node, "state_before")
  local flaps = turns_back and (recall(think, node, "flaps") or 0) + 1 or nil
  note(think, node, "flaps", flaps)
  note(think, node, "state_before", state.name)
  if flaps and flaps >= FLAPS then
    local pair = { state.name, transition.to }
    table.sort(pair)
    host.warn(("`%s` is flapping between `%s` and `%s`; give them a `least_s`"):format(node.name, pair[1], pair[2]))
  end
  return flaps ~= nil and flaps >= FLAPS
end

---@param think Think
---@param node Behaviour
---@param frame Visit
---@param state Behaviour
---@param transition live.Transition
local function fire(think, node, frame, state, transition)
  local reason = transition.event and "event" or transition.outcome and "outcome" or transition.when and "condition"
  run.interrupt(think, stack.child(think.frames, frame))
  host.trace("plan", "transition", {
    name = transition.name,
    node = node.name,
    from = state.name,
    to = transition.to,
    ends = transition.ends,
    is_flapping = is_flapping(think, node, state, transition) or nil,
    why = { reason = reason or "time" },
  })
  if transition.event then
    note(think, node, "heard " .. transition.event, nil)
  end
  enter(think, node, transition.to)
  thinks.stir(think)
end

--- An event is over once the transitions have had their chance at it. One that came while the node was not running counts
--- for as long as the agent would remember it.
---@param think Think
---@param node Behaviour
---@param waiting live.Transition[]? Left out, only those that are too old go.
local function drop_events(think, node, waiting)
  local kept = {}
  for _, transition in ipairs(waiting or {}) do
    kept[transition.event or false] = true
  end
  for _, transition in ipairs(node.def.transitions) do
    local key = transition.event and "heard " .. transition.event
    local at_s = key and recall(think, node, key)
    local is_old = at_s and at_s + think.methods.observe.forget_s < think.now_s - think.agent.dt_s
    if key and at_s and (waiting and not kept[transition.event] or not waiting and is_old) then
      note(think, node, key, nil)
    end
  end
end

---@param waiting live.Transition[]
---@return boolean
local function awaits_outcome(waiting)
  for _, transition in ipairs(waiting) do
    if transition.outcome then
      return true
    end
  end
  return false
end

--- Nothing is left for an agent to do while the state of its root cannot run.
---@param think Think
---@param node Behaviour
---@param state Behaviour
local function note_stuck(think, node, state)
  if node ~= think.graph.root then
    return
  end
  local since_s = recall(think, node, "stuck_s") or think.now_s
  note(think, node, "stuck_s", since_s)
  if clock.has_come(since_s + STUCK_S, think.now_s) then
    local advice = 'give it a transition with `outcome = "failure"`'
    host.warn(("`%s` is stuck in `%s`, which cannot run; %s"):format(node.name, state.name, advice))
  end
end

--- A state that ends with no transition for that begins again if it has succeeded. If it has failed, so has this node.
---@type Tick
local function tick(think, node, frame)
  if frame.started_s == think.now_s then
    drop_events(think, node, nil)
  end
  local state = current_state(think, node, frame)
  local outcome, has_just_begun = recall(think, node, "outcome"), false
  for _ = 1, MOST_HOPS do
    local firing, waiting = pick(think, node, frame, state, outcome)
    if firing then
      fire(think, node, frame, state, firing)
      if firing.ends then
        drop_events(think, node, {})
        return firing.ends
      end
      state, outcome, has_just_begun = think.graph.nodes[firing.to], nil, false
    else
      drop_events(think, node, waiting)
      note(think, node, "outcome", outcome and awaits_outcome(waiting) and outcome or nil)
      if outcome and (awaits_outcome(waiting) or outcome == "success" and has_just_begun) then
        return run.yield(think)
      elseif outcome == "failure" then
        note_stuck(think, node, state)
        return "failure"
      end
      has_just_begun = not stack.child(think.frames, frame)
      outcome = run.only(think, state, frame)
      if outcome ~= "failure" then
        note(think, node, "stuck_s", nil)
      end
      if outcome == "running" then
        return "running"
      end
    end
  end
  host.warn(("`%s` is flapping: it took %d steps in one think, at `%s`"):format(node.name, MOST_HOPS, state.name))
  return run.yield(think)
end

---@type table<string, NodeType>
return {
  states = {
    implied_by = "transitions",
    needs = { "children" },
    takes = { "transitions" },
    is_on_routes = true,
    tick = tick,
    stop = function(think, node)
      note(think, node, "outcome", nil)
      if node.def.resume == false then
        enter(think, node, nil)
      end
    end,
  },
}
