---@type RetrieveMethod
return { count = 2 }
