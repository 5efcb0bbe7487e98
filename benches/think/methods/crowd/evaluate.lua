---@type EvaluateMethod
return {}
