-- What a task or a custom chooser is handed, to reach its node's memory, its parameters and its Act.

local acts = require("graph.acts")
local clock = require("clock")
local notes = require("graph.notes")
local params = require("graph.params")
local run = require("graph.run")

local handle = {}

---@param think Think
---@param node Behaviour
---@param frame Visit
---@return TaskHandle
function handle.new(think, node, frame)
  local agent = think.agent
  local is_new = frame.started_s == think.now_s
  local task = {
    target = frame.target,
    elapsed_s = think.now_s - frame.started_s,
    dt_s = is_new and 0 or agent.dt_s,
    sleeps = false,
  }

  ---@param kind MemoryKind
  ---@return string|false node
  ---@return Memory|false object
  local function subject(kind)
    if kind == "lasting" or kind == "running" then
      return kind == "lasting" and node.name or frame.node, false
    end
    local object = frame.target or error("`" .. node.name .. "` has no target to remember anything of", 3)
    return kind == "object_and_node" and node.name or false, object
  end

  function task.recall(kind, key)
    local owner, object = subject(kind)
    return notes.get(agent, owner, object, "own " .. key)
  end

  function task.remember(kind, key, value)
    local owner, object = subject(kind)
    notes.set(agent, owner, object, "own " .. key, value, kind == "running")
  end

  function task.get(name)
    return params.read(agent, name, think.method)
  end

  function task.set(name, value)
    params.write(agent, name, value, think.method)
  end

  function task.sleep_until(at_s)
    task.sleeps = true
    return clock.has_come(at_s, think.now_s) and "success" or "running"
  end

  function task.perform(name)
    task.sleeps = true
    if frame.count == 0 then
      run.commit(think)
    end
    local status = frame.count == 0 and acts.start(think, node, frame, name) or acts.status(agent, frame)
    frame.count = status == "running" and frame.count or 0
    return status
  end

  return task
end

return handle
