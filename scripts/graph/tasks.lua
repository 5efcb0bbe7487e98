-- Tasks: leaves that are written in Lua. A project adds its own in scripts/add/graph/tasks.lua.
-- `run` is called on each think until it gives "success" or "failure". The type `TaskHandle` has what `task` offers.

local host = require("host")

---@type table<string, Task>
local tasks = {}

tasks.succeed = {
  help = "Succeeds at once.",
  run = function()
    return "success"
  end,
}

tasks.fail = {
  help = "Fails at once.",
  run = function()
    return "failure"
  end,
}

tasks.pause = {
  help = "Waits for a time that is drawn between `least_s` and `most_s`.",
  params = { least_s = { type = "number", default = 0 }, most_s = { type = "number" } },
  run = function(agent, p, task)
    local until_s = task.recall("running", "until_s") or agent.now_s + math.lerp(p.least_s, p.most_s, host.random())
    task.remember("running", "until_s", until_s)
    return task.sleep_until(until_s)
  end,
}

tasks.become = {
  help = "Swaps the agent's mind for another, from the next tick. Parameters of the same name and type are kept.",
  params = { mind = { type = "text" } },
  run = function(_, p)
    host.become(p.mind)
    return "success"
  end,
}

tasks.possess = {
  help = "Moves the agent's mind into its target, from the next tick. Its parameters go with it.",
  run = function(_, _, task)
    if task.target then
      host.possess(task.target)
    end
    return task.target and "success" or "failure"
  end,
}

return tasks
