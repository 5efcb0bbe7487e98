---@type ReviewMethod
return {}
