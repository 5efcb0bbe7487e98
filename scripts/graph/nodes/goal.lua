-- A goal node searches for the cheapest chain of its children that makes its facts so, and runs the first of them.
-- It searches again after each step, from the facts as they then are, and without any child that has failed.

local host = require("host")
local notes = require("graph.notes")
local relevance = require("graph.relevance")
local run = require("graph.run")

local USUAL_DEPTH = 4
local MOST_STATES = 2000

--- The facts that a table names, and those of them that it has as true, as bits.
---@param think Think
---@param wanted table<string, boolean>
---@return integer mask
---@return integer bits
local function as_bits(think, wanted)
  local mask, bits = 0, 0
  for place, fact in ipairs(think.method.facts) do
    local bit = bit32.lshift(1, place - 1)
    mask, bits = wanted[fact.name] ~= nil and mask + bit or mask, wanted[fact.name] and bits + bit or bits
  end
  return mask, bits
end

--- A fact without conditions is as the steps so far have left it.
---@param think Think
---@param target Memory|false
---@param assumed integer
---@return integer
local function facts_now(think, target, assumed)
  local bits = 0
  for place, fact in ipairs(think.method.facts) do
    local bit = bit32.lshift(1, place - 1)
    local holds = fact.when and fact.when(think.agent, target) or not fact.when and bit32.btest(assumed, bit)
    bits = holds and bits + bit or bits
  end
  return bits
end

---@param think Think
---@param facts integer
---@param step Behaviour
---@return integer
local function after(think, facts, step)
  local mask, bits = as_bits(think, step.def.gives or {})
  return bit32.bor(bit32.band(facts, bit32.bnot(mask)), bits)
end

---@param think Think
---@param facts integer
---@param wanted table<string, boolean>?
---@return boolean
local function satisfies(think, facts, wanted)
  local mask, bits = as_bits(think, wanted or {})
  return bit32.band(facts, mask) == bits
end

---@alias Chain { facts: integer, cost: number, length: integer, last: Behaviour?, before: Chain?, first: Behaviour? }

--- The cheapest chain first, so the first to reach the goal is the best.
---@param think Think
---@param node Behaviour
---@param facts integer
---@param steps Behaviour[]
---@return Chain?
local function search(think, node, facts, steps)
  ---@type Chain[]
  local open, shortest = { { facts = facts, cost = 0, length = 0 } }, {}
  for _ = 1, MOST_STATES do
    local cheapest = 1
    for place, chain in ipairs(open) do
      cheapest = chain.cost < open[cheapest].cost and place or cheapest
    end
    local chain = table.remove(open, cheapest)
    if not chain or satisfies(think, chain.facts, node.def.goal) then
      return chain
    end
    -- A dearer way to the same facts is of use only if it leaves more steps.
    if chain.length < (shortest[chain.facts] or node.def.depth or USUAL_DEPTH) then
      shortest[chain.facts] = chain.length
      for _, step in ipairs(steps) do
        if satisfies(think, chain.facts, step.def.needs) and #open < MOST_STATES then
          local cost, reached = chain.cost + (step.def.cost or 1), after(think, chain.facts, step)
          table.insert(open, {
            facts = reached,
            cost = cost,
            length = chain.length + 1,
            last = step,
            before = chain,
            first = chain.first or step,
          })
        end
      end
    end
  end
  host.warn(("the goal `%s` has more than %d chains to try, so it fails"):format(node.name, MOST_STATES))
  return nil
end

---@param think Think
---@param node Behaviour
---@param frame Visit?
---@param target Memory|false
---@param assumed integer
---@return Chain?
local function plan(think, node, frame, target, assumed)
  local steps = {}
  for _, child in ipairs(node.children) do
    local has_failed = notes.get(think.agent, node.key, false, "failed " .. child.name)
    steps[#steps + 1] = not has_failed and relevance.check(think, child, frame, target) and child or nil
  end
  return search(think, node, facts_now(think, target, assumed), steps)
end

---@param node Behaviour
---@param chain Chain
local function trace(node, chain)
  local names, link = {}, chain --[[@as Chain?]]
  while link and link.last do
    table.insert(names, 1, link.last.name)
    link = link.before
  end
  host.trace("plan", "chain", { name = node.name, steps = names, cost = chain.cost })
end

--- Notes by name the facts that a goal's steps have given, since an edit may move their bits.
---@param think Think
---@param node Behaviour
---@param facts integer
local function keep_given(think, node, facts)
  for place, fact in ipairs(think.method.facts) do
    notes.set(think.agent, node.key, false, "gave " .. fact.name, bit32.btest(facts, bit32.lshift(1, place - 1)) or nil)
  end
end

---@param think Think
---@param node Behaviour
---@param frame Visit
---@return integer facts
local function given(think, node, frame)
  if not frame.mark then
    return frame.count
  end
  local named = {}
  for _, fact in ipairs(think.method.facts) do
    named[fact.name] = notes.get(think.agent, node.key, false, "gave " .. fact.name)
  end
  return (as_bits(think, named))
end

--- Its `count` is the facts that its steps have given, and its `mark` says that the notes have their names.
---@type Tick
local function tick(think, node, frame)
  local agent = think.agent
  local _, step = run.child(think, node, frame)
  while true do
    if not step then
      local chain, taken =
        plan(think, node, frame, frame.target, given(think, node, frame)),
        notes.get(agent, node.key, false, "taken") or 0
      -- Steps may succeed and yet never bring their facts about.
      if not chain or not chain.first or taken >= #node.children + 2 * (node.def.depth or USUAL_DEPTH) then
        return chain and not chain.first and "success" or "failure"
      end
      step = chain.first
      notes.set(agent, node.key, false, "taken", taken + 1, true)
      trace(node, chain)
    end
    ---@cast step -nil
    local status = run.one(think, step, frame)
    if status == "running" then
      return status
    elseif status == "success" then
      frame.count, frame.mark = after(think, given(think, node, frame), step), true
      keep_given(think, node, frame.count)
    else
      notes.set(agent, node.key, false, "failed " .. step.name, true, true)
    end
    step = nil
  end
end

---@type table<string, NodeType>
return {
  goal = {
    implied_by = "goal",
    needs = { "goal", "children" },
    takes = { "depth" },
    tick = tick,
    stop = function(think, node, frame, outcome)
      if frame.mark and not (node.resumes and outcome == "interrupted") then
        keep_given(think, node, 0)
      end
    end,
    obstacle = function(think, node, parent, target)
      local chain = plan(think, node, parent, target, 0)
      if not chain then
        return "no_chain"
      end
      return not chain.first and "achieved" or nil
    end,
  },
}
