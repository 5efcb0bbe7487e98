-- An Act with `tells` passes memories on to other agents, with their age and their place. The Observer takes them in.

local board = require("board")

---@type Faculty
local telling = {}

function telling.act_ended(agent, methods, name, outcome)
  local tells = outcome == "success" and methods.acts[name] and methods.acts[name].tells
  if not tells then
    return
  elseif not tells.about[1] then
    return board.tell(tells.to, tells.range_m, tells.event, agent.act.target or nil)
  end
  for _, memory in ipairs(agent.memory) do
    if table.find(tells.about, memory.kind) and memory.ready_at_s <= agent.now_s then
      board.tell(tells.to, tells.range_m, tells.event, memory)
    end
  end
end

return telling
