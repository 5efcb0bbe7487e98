-- Things that are used. An Act that claims, uses or marks its target asks for no Operate until it has its turn. What it
-- holds are claims on the board, which lapse unless each think renews them, so none can outlast the Act.

local board = require("board")
local clock = require("clock")
local host = require("host")
local observer = require("observer")
local uses = require("things.uses")

---@type Faculty
local things = {}

things.state = {
  -- The Act that asked for the slot which it holds. Those that follow it keep the slot, until that one comes round again.
  plan = { first_claimer = false },
  act = { has_its_turn = false, use = false, use_from_s = 0 },
}

local MOST_SLOTS = 64

---@param target Memory
---@return string
local function id_of(target)
  return type(target.id) == "number" and ("%.0f"):format(target.id) or tostring(target.id)
end

---@param methods Methods
---@param target Memory
---@return string
local function slot_key(methods, target)
  local offer, own = uses.offer_of(methods, target), observer.slots_of(target)
  local count = type(own) == "number" and own or offer and offer.slots or 1
  return ("slot %s of %d"):format(id_of(target), math.clamp(count, 0, MOST_SLOTS))
end

--- It names both the claim of whoever is at work, and the time until which a finished mark lasts.
---@param agent Agent
---@param mark live.Mark
---@param target Memory
---@return string
local function mark_key(agent, mark, target)
  local squad = mark.scope == "squad" and board.squad()
  local owner = squad and squad.name or mark.scope == "faction" and agent.self.faction or ""
  return ("<mark> %s %s/%s %s"):format(id_of(target), mark.name, mark.scope, tostring(owner):sub(1, 256))
end

---@param agent Agent
---@param key string
---@return boolean
local function is_finished(agent, key)
  return not clock.is_due(board.get(key) or 0, agent.now_s)
end

--- What an Act must hold.
---@param agent Agent
---@param methods Methods
---@param definition live.Act?
---@param target Memory|false
---@return string? slot
---@return string? mark
local function keys_of(agent, methods, definition, target)
  if not definition or not target then
    return nil, nil
  end
  local slot = (definition.claims or definition.uses) and slot_key(methods, target) or nil
  return slot, definition.marks and mark_key(agent, methods.observe.marks[definition.marks], target)
end

---@param definition live.Act?
---@return boolean
local function is_about_a_thing(definition)
  return definition and (definition.claims or definition.uses or definition.marks) and true or false
end

---@param key string?
---@return boolean
local function holds(key)
  return not key or board.holder(key) == "self"
end

function things.obstacle(agent, methods, definition, target)
  local _, mark = keys_of(agent, methods, definition, target)
  return is_about_a_thing(definition) and (not target or mark and is_finished(agent, mark))
end

function things.act_started(agent, methods)
  local act = agent.act
  local slot, mark = keys_of(agent, methods, methods.acts[act.name], act.target)
  act.has_its_turn, act.use = false, false
  if slot and not holds(slot) then
    agent.plan.first_claimer = act.name
  elseif slot and agent.plan.first_claimer == act.name then
    board.release(slot)
  end
  -- One that has just left a mark goes behind any who are waiting to.
  if mark and holds(mark) then
    board.release(mark)
  end
end

--- Asked before each of the Act's Operates, and after the last.
function things.holds_up(agent, methods, definition, is_at_the_end)
  local act = agent.act
  if not is_about_a_thing(definition) then
    return false
  elseif not act.has_its_turn then
    local slot, mark = keys_of(agent, methods, definition, act.target)
    if not (act.target and holds(slot) and holds(mark)) or mark and is_finished(agent, mark) then
      return true
    end
    -- The wait does not count against `lasts_s` or `timeout_s`.
    act.has_its_turn, act.started_s, act.use_from_s = true, agent.now_s, agent.now_s
    act.use = definition.uses and uses.best(agent, methods, act.target) or false
    local number = slot and select(3, board.holder(slot))
    host.trace("act", "claim", { name = act.name, target = act.target, slot = number, use = act.use or nil })
  end
  if not is_at_the_end then
    act.use_from_s = agent.now_s
    return false
  end
  local use = uses.named(methods, act.target, act.use)
  local ends_s = act.use_from_s + (use and use.lasts_s or 0)
  host.think_by(ends_s)
  return not clock.is_due(ends_s, agent.now_s)
end

--- A use that is cut short does its share of good.
function things.act_ended(agent, methods, name, outcome)
  local act, definition = agent.act, methods.acts[name]
  if not (definition and act.has_its_turn and act.target) then
    return
  end
  local use = uses.named(methods, act.target, act.use)
  if use and outcome == "success" then
    uses.make(agent, methods, use, 1)
  elseif use and outcome == "interrupted" and use.lasts_s > 0 and act.step == #definition.operates then
    uses.make(agent, methods, use, math.min(1, (agent.now_s - act.use_from_s) / use.lasts_s))
  end
  local mark = outcome == "success" and definition.marks and methods.observe.marks[definition.marks]
  if mark then
    board.set(mark_key(agent, mark, act.target), agent.now_s + mark.lasts_s, act.target)
    host.trace("act", "mark", { name = mark.name, target = act.target, for_s = mark.lasts_s })
  end
end

---@param agent Agent
---@param methods Methods
---@param act AgentAct|state.lists.beside
local function renew(agent, methods, act)
  local definition = methods.acts[act.name]
  if not is_about_a_thing(definition) then
    return
  end
  local slot, mark = keys_of(agent, methods, definition, act.target)
  if not act.target or observer.standing(act.target.id) == "removed" then
    act.outcome = act.outcome or "target_lost"
  elseif not act.has_its_turn and mark and is_finished(agent, mark) then
    act.outcome = act.outcome or "not_applicable"
  end
  for _, key in pairs({ slot, mark }) do
    local holder = board.holder(key)
    board.claim(key)
    if act.has_its_turn and holder == "other" then
      act.outcome = act.outcome or "failure"
    elseif not holder or act.outcome then
      host.think_by(agent.now_s)
    end
  end
end

function things.finish(agent, methods)
  renew(agent, methods, agent.act)
  for _, act in ipairs(agent.lists.beside) do
    renew(agent, methods, act)
  end
end

--- An input that is not known without a target.
---@param sort "number"|"boolean"|"text"
---@param help string
---@param read fun(agent: Agent, methods: Methods, target: Memory, each: string): any
---@return Input
local function of_target(sort, help, read)
  return {
    type = sort,
    help = help,
    read = function(agent, target, each, methods)
      if target then
        return read(agent, methods, target, each)
      end
      return nil
    end,
  }
end

--- The Act's own use once it has begun one, since the best may change meanwhile.
---@param agent Agent
---@param methods Methods
---@param target Memory
---@return string?
local function use_in_hand(agent, methods, target)
  local act = agent.act
  return act.name and act.target == target and act.use or (uses.best(agent, methods, target))
end

things.inputs = {
  ["act.is_waiting"] = {
    type = "boolean",
    help = "Whether the Act that is running waits for its turn at a slot or a mark.",
    read = function(agent, _, _, methods)
      return is_about_a_thing(methods.acts[agent.act.name]) and not agent.act.has_its_turn
    end,
  },
  ["target.is_free"] = of_target(
    "boolean",
    "Whether it has a slot that is free, or is the agent's.",
    function(_, methods, target)
      return board.holder(slot_key(methods, target)) ~= "other"
    end
  ),
  ["target.slot"] = of_target(
    "number",
    "Which of its slots the agent holds, from 1; or else 0.",
    function(_, methods, target)
      return select(3, board.holder(slot_key(methods, target))) or 0
    end
  ),
  ["target.benefit"] = of_target(
    "number",
    "From 0 to 1, the good that its best use would do: the fall in the squares of the needs that it satisfies.",
    function(agent, methods, target)
      return (select(2, uses.best(agent, methods, target)))
    end
  ),
  ["target.use"] = of_target("text", "The name of that use.", use_in_hand),
  ["target.use_s"] = of_target("number", "Its `lasts_s`.", function(agent, methods, target)
    local use = uses.named(methods, target, use_in_hand(agent, methods, target))
    return use and use.lasts_s or nil
  end),
  ["target.mark.*"] = of_target(
    "boolean",
    "Whether it bears this mark, or another agent is at work on the Act that leaves it.",
    function(agent, methods, target, name)
      local key = mark_key(agent, methods.observe.marks[name], target)
      return is_finished(agent, key) or board.holder(key) == "other"
    end
  ),
}
things.inputs["target.mark.*"].each = "marks"

return things
