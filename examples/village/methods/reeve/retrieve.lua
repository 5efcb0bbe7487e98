---@type RetrieveMethod
return {}
