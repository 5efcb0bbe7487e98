-- A faculty is an ability that a mind has only if its Methods use it, such as meters or routes. Each is a file in
-- faculties/, and this is how the modules tell those of what happens. A mind pays nothing for the ones that it lacks.

local faculty = {}

--- Calls one function of each of the agent's faculties that has it, in the order of their names.
---@param agent Agent
---@param what "observe"|"hear"|"keeps"|"obstacle"|"act_started"|"holds_up"|"act_ended"|"operate_ended"|"finish"
---@param subject any
---@param detail any
---@return any answer The first that is not false.
function faculty.tell(agent, what, subject, detail)
  local methods, answer = agent.methods, nil
  for _, each in ipairs(methods.faculties) do
    local own = each[what] and each[what](agent, methods, subject, detail)
    answer = answer or own
  end
  return answer
end

return faculty
